//go:build !amd64

package nnue

var update, forward, project = updateGo, forwardGo, projectGo
