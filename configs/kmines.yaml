# Plays KMines, on any level, wherever its window is. F8 stops it.
version: 1
game: minesweeper

display:
  window: "^KMines$" # a regular expression for the title

minesweeper:
  opening: true # the first click always opens an area
  games: 0 # 0 plays on until it is stopped
  # For a custom level, add its number of mines, as in "mines: 60".
restart: [{key: ctrl+n}] # a dialog that is in the way is closed first

delays: {press: 5ms, step: 5ms, settle: 50ms}
