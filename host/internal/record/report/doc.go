// Package report sums up a run as one HTML page that needs neither a network nor a script: its games
// with a picture of each ending, its numbers over time, its unknown screens, and where its time went.
//
// A [Report] is told the run's events, and can be rendered at any moment. All that it holds is
// bounded, however long the run.
package report
