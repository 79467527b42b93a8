# Joins a player who runs gomoku-server.yaml. It keeps trying until the server is up.
version: 1
game: gomoku

gomoku:
  mode: client
  address: 127.0.0.1:7015 # the address that the server printed
  # secret: a word that you both know
  player: human # or solver
  grace: 2m # how long the other end may stay away
