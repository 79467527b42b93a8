package browser

import (
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// siteOf returns the site of a page: the domain that its owner has registered, such as
// "example.co.uk". Where there is none, as on localhost, each port is a site. Pages without a host
// are told apart by their scheme alone.
func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil { // a browser allows more in a path than net/url does
		scheme, rest, _ := strings.Cut(address, "://")
		host, _, _ := strings.Cut(rest, "/")
		if u, err = url.Parse(scheme + "://" + host); err != nil {
			return address
		}
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return u.Scheme + ":"
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	if port := u.Port(); port != "" && port != "80" && port != "443" {
		return net.JoinHostPort(host, port)
	}
	return host
}
