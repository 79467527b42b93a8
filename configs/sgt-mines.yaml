# Plays Mines from Simon Tatham's puzzles. F8 stops it.
version: 1
game: minesweeper

display:
  window: "^Mines$" # a regular expression for the title

minesweeper:
  opening: true # the first click always opens an area
  games: 0 # 0 plays on until it is stopped
  # Unless the type is 9x9 with 10 mines, 16x16 with 40 or 30x16 with 99, add "mines: 35" or the like.
restart: [{key: n}]

delays: {press: 5ms, step: 5ms, settle: 50ms}
