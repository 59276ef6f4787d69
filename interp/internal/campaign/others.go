package campaign

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/houserule/houserule/lang"
)

// otherEndings lead people and programs to expect something that is not JSON.
const otherEndings = ".rules .txt .md .markdown .csv .tsv .html .htm .xml .yaml .yml .toml " +
	".pdf .doc .docx .odt .rtf .pages .xls .xlsx .ods .numbers .svg .png .jpg .jpeg .gif .webp .zip .gz .lock"

// PromisesOtherFormat reports whether a name ends as some well-known sort of file does, other than JSON.
func PromisesOtherFormat(name string) bool {
	return slices.Contains(strings.Fields(otherEndings), strings.ToLower(filepath.Ext(name)))
}

// isCampaign reports whether a file calls itself one, even if it is too damaged to open.
func isCampaign(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	const opening = 256 // where it says so, unless an editor has sorted its parts
	return slices.ContainsFunc([]int{opening, maxFileSize}, func(size int) bool {
		data, _ := readAtMost(path, size)
		text, _, _ := transform.Bytes(lang.Decoder(), data)
		return bytes.Contains(text, []byte(`"`+formatName+`"`))
	})
}

// CheckExport finds why Export would refuse a name, if it would.
func CheckExport(name string) error {
	_, _, err := locateExport(name)
	return err
}

// Export writes a file that is no campaign, such as a picture, in one step, and never over a campaign.
func Export(name string, data []byte) error {
	f, like, err := locateExport(name)
	if err != nil {
		return err
	}
	return f.trouble("written", replaceFile(f.Path, f.beside(".new"), data, like))
}

// locateExport also describes the file that is there now, if there is one.
func locateExport(name string) (*File, fs.FileInfo, error) {
	f, err := Locate(name)
	if err != nil || !f.Exists() {
		return f, nil, err
	}
	if isCampaign(f.Path) {
		return nil, nil, lang.Errorf("%s is a campaign, so it will not be overwritten.", name).
			Try("Choose another name.")
	}
	info, err := writable(f.Path)
	return f, info, f.trouble("written", err)
}
