# Tunes a match-3 solver's weights for one size of board, and prints the section to paste.
version: 1
game: match3
solver: classic
seed: 1

match3:
  mode: arena
  arena:
    tune: # keys of the solver's section, and the values to try
      weights.cascade: [1, 2, 4]
      weights.moves: [0, 0.3, 1]
      weights.pairs: [0, 0.5, 1.5]
    games: 10
    moves: 400
    rows: 8
    cols: 8
    kinds: 7
