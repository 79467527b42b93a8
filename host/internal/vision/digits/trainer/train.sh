#!/bin/sh
# Makes ../spot/weights.bin and ../../faces/weights.bin anew, in about twenty minutes on one core.
# It unpacks fonts of Debian 12 into a folder that it removes again.
# The Go fonts are left out: the tests are written in them.
set -eu
cd "$(dirname "$0")"

packages="adf-gillius adf-universalis allerta amiga apropal averia-sans-gwf b612 bajaderka bebas-neue
	beteckna cabin cantarell cherrybomb clear-sans comfortaa comic-neue crosextra-caladea
	crosextra-carlito dancingscript dejavu-core dosis dotgothic16 dseg dustin eurofurence
	fantasque-sans gemunu-libre hack humor-sans inconsolata inter jetbrains-mono junction jura
	karla kaushanscript lato league-spartan leckerli-one liberation2 lobster lobstertwo manrope
	monofur national-park okolaks open-sans opendin oxygen paratype pc play quattrocento quicksand
	roboto-slab roboto-unhinted rocknroll sjfonts sora staypuft summersby tomsontalks tuffy
	ubuntu-title urw-base35 yanone-kaffeesatz yusei-magic"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for name in $packages; do
	(cd "$work" && apt-get download "fonts-$name" && dpkg -x ./*.deb "fonts-$name" && rm ./*.deb)
done
go run -tags tuner . -o ../spot/weights.bin "$work"/fonts-*
go run -tags tuner ../../faces/trainer -o ../../faces/weights.bin "$work"/fonts-*
