# Compares match-3 solvers on the same seeded games. It needs no screen, and takes about a minute.
version: 1
game: match3
seed: 1

match3:
  mode: arena
  arena:
    # Each is a name or a whole solver section. Ratios are to the first.
    solvers:
      - classic
      - greedy
      - {use: lookahead, time: 20ms}
      - {use: survival, time: 5ms}
    games: 10
    moves: 200 # in each game
    rows: 8
    cols: 8
    kinds: 7
    # plot: arena.svg
