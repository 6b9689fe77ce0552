package history

// Holding counts the commits, from the newest, for which a condition holds without a break. It is taken to hold for the newest.
//
// Reading a commit is dear, so it looks only before each suspect commit, which finds a value that went
// and came back, and at the oldest, which finds any other cause. Then it bisects.
func Holding(commits []Commit, suspect func(Commit) bool, holds func(Commit) (bool, error)) (int, error) {
	good, bad := 0, len(commits)
	try := func(i int) error {
		held, err := holds(commits[i])
		if held {
			good = i
		} else {
			bad = i
		}
		return err
	}
	for i := 1; i < bad; i++ {
		if suspect(commits[i-1]) || i == len(commits)-1 {
			if err := try(i); err != nil {
				return 0, err
			}
		}
	}
	for middle := bad - 1; good+1 < bad; middle = (good + bad) / 2 { // most often the first guess is right
		if err := try(middle); err != nil {
			return 0, err
		}
	}
	return bad, nil
}
