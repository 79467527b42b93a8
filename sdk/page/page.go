// Package page serves a web page to one user on loopback, closed to other sites and to other
// users of the machine.
package page

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
	"time"
)

// maxBody is the largest request that a page may send.
const maxBody = 4 << 20

// Serve serves h on ln in the background, and returns the address to open and the server to
// close.
//
// The address is http://host:port/TOKEN/, and h sees paths without the token, so the page
// must use relative links. Requests without the token, with a foreign Host or Origin, or
// with a body over 4 MiB are refused. Scripts, styles and fonts load only from h itself.
func Serve(ln net.Listener, h http.Handler) (url string, server *http.Server) {
	token := strings.ToLower(rand.Text())
	server = &http.Server{
		Handler:           guard{token: token, next: http.MaxBytesHandler(http.StripPrefix("/"+token, h), maxBody)},
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	go func() { _ = server.Serve(ln) }() // it ends when the server or the listener is closed
	return "http://" + ln.Addr().String() + "/" + token + "/", server
}

type guard struct {
	token string
	next  http.Handler
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case !isLoopback(r.Host):
		http.Error(w, "This page answers only to a loopback address.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "This page is closed to other sites.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
		http.Error(w, "Open the whole address that gridpilot printed.", http.StatusForbidden)
	case !hasSlash:
		http.Redirect(w, r, "/"+g.token+"/", http.StatusFound)
	default:
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		g.next.ServeHTTP(w, r)
	}
}

// isLoopback refuses any name but localhost, since a site can point its own name at 127.0.0.1.
func isLoopback(hostport string) bool {
	host, _, err := net.SplitHostPort(hostport)
	if err != nil {
		host = strings.Trim(hostport, "[]")
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
