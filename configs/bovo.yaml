# Plays gomoku against Bovo, wherever its window is. F8 stops it.
version: 1
game: gomoku
solver: {use: search, time: 500ms}

display:
  window: "^Bovo$" # a regular expression for the title

# The board and the marks are found at each start. A freshly started Bovo plays against itself;
# the restart step ends that after some seconds.

gomoku:
  mode: screen
  rule: freestyle # six in a row wins in Bovo
  games: 1 # 0 plays on until it is stopped
restart: [{key: ctrl+n}] # between games; Bovo then swaps who starts
