package kube

import "testing"

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1.30", " v1.32.4-eks-abc\n", "V1.32.4+k3s1", "1.0", "1.032", "1.32.", "1.32-", "１.32"} {
		f.Add(seed, "1.32")
	}
	f.Fuzz(func(t *testing.T, text, otherText string) {
		v, err := Parse(text)
		if err != nil {
			if v != (Version{}) {
				t.Errorf("%q gives an error and %v", text, v)
			}
			return
		}
		if again, err := Parse(v.String()); !v.Known() || err != nil || again != v {
			t.Errorf("%q gives %#v, which reads back as %#v, %v", text, v, again, err)
		}
		if other, _ := Parse(otherText); v.Compare(other) != -other.Compare(v) {
			t.Errorf("%v and %v have no order", v, other)
		}
	})
}
