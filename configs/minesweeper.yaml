# Plays minesweeper on the practice field, which needs no desktop. Ctrl-C stops it.
version: 1
game: minesweeper

display: {use: minefield, cols: 30, rows: 16, mines: 99}

readouts:
  mines: {region: {x: 16, y: 18, width: 80, height: 36}} # the game's counter, so any size will do

minesweeper:
  opening: true # the first click always opens an area
  flags: false # true marks the mines, which only costs time
  games: 10 # 0 plays on until it is stopped
restart: [{key: ctrl+n}]

delays: {press: 5ms, step: 5ms, settle: 30ms}
