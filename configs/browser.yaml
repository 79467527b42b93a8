# Plays a match-3 game on a web page, in a browser of its own. Ctrl-C stops it.
version: 1
game: match3

display:
  use: browser
  url: "http://127.0.0.1:8000/" # the game's page; nothing is clicked on any other site
  headless: false # with true, or with no desktop, you see and steer it on the monitor page

# With no board and no palette here, both are found at each start.

restart: [{key: f5}] # loads the page again when a game is over
