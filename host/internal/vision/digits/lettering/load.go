package lettering

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

var (
	fontFile = regexp.MustCompile(`(?i)\.[ot]tf$`)
	// unfit names fonts of symbols, and those too thin to show at the size of a readout.
	unfit    = regexp.MustCompile(`(?i)symbol|D050|weather|math|thin|hair|(extra|ultra)-?light|dseg.*light`)
	segments = regexp.MustCompile(`(?i)dseg`)
)

// LoadFamilies returns the fonts of each folder that has any.
func LoadFamilies(folders []string) (families [][]*Face, err error) {
	for _, folder := range folders {
		faces, err := loadFaces(folder)
		if err != nil {
			return nil, err
		}
		if len(faces) > 0 {
			families = append(families, faces)
		}
	}
	if len(families) == 0 {
		return nil, errors.New("name folders that hold fonts")
	}
	return families, nil
}

// loadFaces returns the fonts under a folder. It reports and passes over those that it cannot use.
func loadFaces(folder string) (faces []*Face, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !fontFile.MatchString(path) || unfit.MatchString(entry.Name()) {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if face, err := ParseFace(data); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", path, err)
		} else {
			face.DigitsOnly = segments.MatchString(entry.Name())
			faces = append(faces, face)
		}
		return nil
	})
	return faces, err
}
