//go:build tuner

package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
)

// formats lists what is played, each as often as its share of the games.
var formats = func() []board.Format {
	freestyle, large := board.Format{Cols: 15, Rows: 15}, board.Format{Cols: 20, Rows: 20}
	standard, renju := board.Format{Cols: 15, Rows: 15, Rule: board.Standard}, board.Format{Cols: 15, Rows: 15, Rule: board.Renju}
	return []board.Format{freestyle, renju, large, freestyle, standard, freestyle, renju, freestyle}
}()

// fileGames is the number of games that are saved together.
const fileGames = 400

// play adds games to the store. It takes up new weights after each file.
func play(flags *flag.FlagSet) func(context.Context, store, *rand.Rand) error {
	count := flags.Int("games", 50_000, "games to add")
	nodes := flags.Int64("nodes", 1200, "nodes a move")
	return func(ctx context.Context, s store, random *rand.Rand) error {
		for played := 0; played < *count && ctx.Err() == nil; {
			w, err := s.weights()
			if err != nil {
				return err
			}
			net, players := nnue.NewNetwork(w), map[board.Format]*selfplay.Player{}
			var games []selfplay.Game
			for ; len(games) < fileGames && played < *count && ctx.Err() == nil; played++ {
				format := formats[played%len(formats)]
				if players[format] == nil {
					players[format] = selfplay.NewPlayer(net, format, max(2, *nodes), random)
				}
				games = append(games, players[format].Play())
			}
			if err := s.addGames(games); err != nil {
				return err
			}
			log.Printf("%d games played", played)
		}
		return nil
	}
}
