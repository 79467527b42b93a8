# Two gomoku solvers play each other; the result is an Elo difference with its interval.
version: 1
game: gomoku

gomoku:
  mode: arena
  player: {use: search, time: 50ms} # results are told from this side
  opponent: {use: search, level: medium}
  # Any Gomocup engine can take either seat:
  # opponent: {use: pbrain, engine: ./pbrain-rapfi, time: 50ms}
  rule: freestyle # or standard, renju
  size: 15
  # opening: swap2 # the solvers make the openings
  # clock: 10s+100ms
  games: 20 # each opening is played twice, with the colours swapped
  arena:
    parallel: 1 # games at a time; give each a core
    # openings: openings.txt    # one a line, as "0,0, 1,-1" or "h8i9"; by default random
    # draw_after: 150           # stones
    # sprt: {elo0: 0, elo1: 20} # end as soon as the games decide between the two
    # save: games               # folder for the SGF file
