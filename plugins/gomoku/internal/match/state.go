package match

import "time"

// A State is a match with its surroundings. Nothing that it points to changes afterwards.
type State struct {
	Match
	// Finished lists the games that have been played to an end, the present one included.
	Finished []Played
	// Link is nil in a local match.
	Link *Link
	// Folder holds the autosaves, once there are any, and Saved says that they are up to date.
	Folder string
	Saved  bool
}

// A Phase is the state of the connection to a peer.
type Phase string

// The phases of a link.
const (
	Waiting Phase = "waiting" // no peer has joined yet
	Up      Phase = "up"
	Down    Phase = "down"    // the peer has until the deadline to come back
	Leaving Phase = "leaving" // a goodbye has yet to be answered
	Closed  Phase = "closed"
)

// A Link describes the connection to a peer.
type Link struct {
	Phase Phase `json:"phase"`
	// Addresses lists where a server can be reached, or where a client connects.
	Addresses []string `json:"addresses"`
	// Deadline is when a link that is down is given up.
	Deadline time.Time `json:"deadline,omitzero"`
	// TheyAgain says that the peer has asked for a rematch.
	TheyAgain bool `json:"theyAgain"`
	// Lacks names the option for want of which the server last turned a player away.
	Lacks string `json:"lacks,omitempty"`
}
