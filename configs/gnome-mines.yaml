# Plays GNOME Mines, at the size that you have chosen in it. F8 stops it.
version: 1
game: minesweeper

display:
  window: "^Mines$" # a regular expression for the title

minesweeper:
  opening: true # the first click always opens an area
  games: 0 # 0 plays on until it is stopped
  # For a custom size, add its number of mines, as in "mines: 60".
restart: [{key: ctrl+r}] # the same size again
# Halfway through a game it asks first. To answer, crop its "Start New Game" from a screenshot, and add:
# buttons: [{picture: start-new-game.png}]

delays: {press: 5ms, step: 5ms, settle: 50ms}
