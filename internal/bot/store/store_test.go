package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTrimSparesWhatIsInUseAndDeletesTheOldestFirst(t *testing.T) {
	const size = 8192
	s, err := Open(t.TempDir(), 2*size)
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for i := range int64(4) {
		shelf := s.Shelf(i + 1)
		dir, _ := shelf.CacheDir()
		files = append(files, filepath.Join(dir, "entry"))
		used := time.Now().Add(time.Duration(i-9) * time.Hour)
		if os.WriteFile(files[i], make([]byte, size), 0o600) != nil || os.Chtimes(dir, used, used) != nil {
			t.Fatal("cannot write to", dir)
		}
		if i > 0 {
			shelf.Close()
		}
	}
	if total, err := s.Trim(); total != 2*size || err != nil {
		t.Errorf("%d bytes are left: %v", total, err)
	}
	for i, kept := range []bool{true, false, false, true} {
		if _, err := os.Stat(files[i]); (err == nil) != kept {
			t.Errorf("unit %d: %v", i, err)
		}
	}
	if s.Forget(1) == nil || s.Forget(4) != nil {
		t.Error("only what is not in use can be forgotten")
	}
}
