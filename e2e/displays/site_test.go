//go:build linux

package displays

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// password is what the site's login takes.
const password = `Tr0ub4dor &'é猫`

// A site serves testdata/game.html, and is the witness of what is done on it.
type site struct {
	URL string

	mu    sync.Mutex
	told  map[string]int
	order map[string]string // for the page, after its next swap
}

func newSite(t *testing.T) *site {
	s := &site{told: map[string]int{}}
	game := func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/game.html") }
	mux := http.NewServeMux()
	mux.HandleFunc("GET /game", game)
	mux.HandleFunc("POST /tell", s.hear)
	mux.HandleFunc("GET /frame", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body style="background: #465a6e"><iframe src="%s" style="margin: 20px 30px; border: 0" width="350" height="330"></iframe>`, html.EscapeString(r.FormValue("src")))
	})
	// The form lies below the fold, and its field fills the window once that is scrolled to.
	mux.HandleFunc("GET /members", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("member"); err == nil {
			game(w, r)
			return
		}
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Log in</title><h1 style="height: 100vh">Scroll down</h1>
			<form method="post"><input name="password" style="width: 90%; height: 95vh"></form>
			<script>onscrollend = () => innerHeight + scrollY > document.body.offsetHeight && fetch("/tell?what=scrolled", {method: "POST"})</script>`)
	})
	mux.HandleFunc("POST /members", func(w http.ResponseWriter, r *http.Request) {
		if got := r.FormValue("password"); got != password {
			t.Errorf("the password arrived as %q", got)
		}
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", MaxAge: 3600})
		http.Redirect(w, r, "/members", http.StatusSeeOther)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *site) hear(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.told[r.FormValue("what")]++
	order := map[string]string{}
	if r.FormValue("what") == "swap" && s.order != nil {
		order, s.order = s.order, nil
	}
	_ = json.NewEncoder(w).Encode(order) // the browser may have been killed
}

func (s *site) count(what string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.told[what]
}

func (s *site) swaps() int { return s.count("swap") }

// have makes the page do something after its next swap, and waits until it has been told to.
func (s *site) have(r *run, do, url string) {
	r.t.Helper()
	s.mu.Lock()
	s.order = map[string]string{"do": do, "url": url}
	s.mu.Unlock()
	r.until("the page's "+do, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.order == nil
	})
}
