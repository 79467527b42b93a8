//go:build linux

package x11

import (
	"cmp"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// A socket is a connection to an X server on which nothing has been said. We dial it
// ourselves because xgb gives no way to close one of its own when the server is frozen.
type socket struct {
	net.Conn
	screen int
	local  bool
	// cookie is the secret that lets us in, if the user has one for this display.
	cookie []byte
}

const (
	dialTimeout = 3 * time.Second
	firstPort   = 6000
	cookieName  = "MIT-MAGIC-COOKIE-1"
)

var displayForm = regexp.MustCompile(`^(?:\w+/)?\[?(.*?)\]?:(\d{1,9})(?:\.(\d{1,3}))?$`)

func dial(display string) (*socket, error) {
	match := displayForm.FindStringSubmatch(display)
	if match == nil {
		return nil, errors.New(`a display is named like ":0"`)
	}
	host, number := match[1], match[2]
	s := &socket{local: host == "" || host == "unix"}
	s.screen, _ = strconv.Atoi(match[3]) // none means 0
	var err error
	if s.local {
		// A sandbox may hide either the file or the abstract socket of the same name.
		path := "/tmp/.X11-unix/X" + number
		s.Conn, err = net.DialTimeout("unix", "@"+path, dialTimeout)
		if err != nil {
			s.Conn, err = net.DialTimeout("unix", path, dialTimeout)
		}
	} else {
		n, _ := strconv.Atoi(number) // the pattern admits only digits
		s.Conn, err = net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(firstPort+n)), dialTimeout)
	}
	if err != nil {
		return nil, err
	}
	// Without a readable file we go on with no cookie, which many servers accept.
	authority, _ := os.ReadFile(cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority")))
	s.cookie = findCookie(authority, s.authorityAddress(), number)
	return s, nil
}

// authorityAddress returns what an authority file calls the server's machine.
func (s *socket) authorityAddress() string {
	if remote, ok := s.RemoteAddr().(*net.TCPAddr); ok && !remote.IP.IsLoopback() {
		return string(remote.AddrPort().Addr().Unmap().AsSlice())
	}
	name, _ := os.Hostname() // without one, only a wildcard entry fits
	return name
}

// findCookie searches an authority file. An entry is a family, then an address, a display
// number, a scheme and its data, each after its length; all numbers are 16-bit big-endian.
func findCookie(file []byte, address, number string) []byte {
	const anyAddress = 0xffff
	for len(file) >= 2 {
		family := binary.BigEndian.Uint16(file)
		file = file[2:]
		var fields [4]string
		for i := range fields {
			if len(file) < 2 {
				return nil
			}
			end := 2 + int(binary.BigEndian.Uint16(file))
			if len(file) < end {
				return nil
			}
			fields[i], file = string(file[2:end]), file[end:]
		}
		if (family == anyAddress || fields[0] == address) && (fields[1] == "" || fields[1] == number) && fields[2] == cookieName {
			return []byte(fields[3])
		}
	}
	return nil
}
