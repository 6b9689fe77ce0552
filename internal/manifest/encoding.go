package manifest

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const bom = "\ufeff"

// Clean returns data as UTF-8 with no byte order mark and \n line ends.
// Line numbers do not change.
func Clean(data []byte) []byte {
	data = ToUTF8(data)
	// Files that were joined with cat keep a mark at the start of each part.
	if bytes.Contains(data, []byte("\n"+bom)) {
		data = bytes.ReplaceAll(data, []byte("\n"+bom), []byte("\n"))
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data
}

// HasOnlyCarriageReturns reports whether text has several lines that all end in CR, as on the classic Mac OS.
func HasOnlyCarriageReturns(text []byte) bool {
	return bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(bytes.TrimSpace(text), '\r') >= 0
}

// ToUTF8 decodes UTF-16 and UTF-32, and drops a leading byte order mark.
func ToUTF8(data []byte) []byte {
	if enc := wideEncoding(data); enc != nil {
		if decoded, err := enc.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	return bytes.TrimPrefix(data, []byte(bom))
}

// wideEncoding follows https://yaml.org/spec/1.2.2/#52-character-encodings:
// a byte order mark, or else the zero bytes of a first ASCII character.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) < 2:
		return nil
	case starts("\x00\x00\xfe\xff"), starts("\x00\x00\x00"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xff\xfe\x00\x00"), bytes.HasPrefix(data[1:], []byte("\x00\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\xfe\xff"), data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case starts("\xff\xfe"), data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}
