package peer

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// DefaultPort is the port of an address that names none.
const DefaultPort = "7015"

// ParseAddress completes an address with the default port, and refuses one that is malformed.
func ParseAddress(address string) (string, error) {
	address = strings.TrimSpace(address)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), DefaultPort
		if _, err := strconv.Atoi(host); err == nil {
			host, port = "", host
		}
	}
	_, err = strconv.ParseUint(port, 10, 16)
	if _, errIP := netip.ParseAddr(host); err != nil || errIP != nil && strings.ContainsAny(host, ":/ ") {
		return "", fmt.Errorf("%.60q is not an address such as 192.168.1.20:%s", address, DefaultPort)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// reachableAt returns what a client could dial to reach a listener. For one on every
// interface, those are this machine's IPv4 addresses on its networks.
func reachableAt(listener net.Addr) []string {
	at, err := netip.ParseAddrPort(listener.String())
	if err != nil || !at.Addr().IsUnspecified() {
		return []string{listener.String()}
	}
	port := strconv.Itoa(int(at.Port()))
	own, _ := net.InterfaceAddrs() // without them, loopback is all that can be offered
	var addresses []string
	for _, a := range own {
		if n, ok := a.(*net.IPNet); ok && n.IP.To4() != nil && n.IP.IsGlobalUnicast() {
			addresses = append(addresses, net.JoinHostPort(n.IP.String(), port))
		}
	}
	if addresses == nil {
		return []string{net.JoinHostPort("127.0.0.1", port)}
	}
	return addresses
}
