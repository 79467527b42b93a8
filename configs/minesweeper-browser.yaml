# Plays a minesweeper on a web page, in a browser of its own. Ctrl-C stops it.
version: 1
game: minesweeper

display:
  use: browser
  url: "http://127.0.0.1:8000/" # the game's page; nothing is clicked on any other site
  headless: false # with true, or with no desktop, you see and steer it on the monitor page

minesweeper:
  games: 0 # 0 plays on until it is stopped
  # Unless the field is 8×8 or 9×9 with 10 mines, 16×16 with 40 or 30×16 with 99, add "mines: 60" or the like.
restart: [{key: f5}] # loads the page again; the game's own key, or a button, is quicker

delays: {press: 1ms, step: 0s, settle: 50ms} # each click waits for the page anyway
