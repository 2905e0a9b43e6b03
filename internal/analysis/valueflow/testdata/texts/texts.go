package texts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func text(s string)            {}
func equal(a, b string)        {}
func constantWords(s []string) {}

type Config struct{ Dir, Name string }

func operations(user string, pid int, a bool) {
	text("plain")                                // want plain
	text("/home/" + user)                        // want /home/<user>
	text(filepath.Join("/run", user, "rules"))   // want /run/<user>/rules
	text(fmt.Sprintf("/proc/%d/%s", pid, "cwd")) // want /proc/<…>/cwd
	text(strings.Join([]string{"a", "b"}, ","))  // want a,b
	text(filepath.Clean("/etc/" + user))         // want /etc/<user>

	name := "one"
	if a {
		name = "two"
	}
	text(name + ".json")       // want one.json, two.json
	text(string([]byte(name))) // want one, two
	dir, _ := os.Getwd()
	text(dir + "/x")                            // want <working directory>/x
	constantWords([]string{"nft", "add", name}) // want add, nft, one, two
}

func rulesIn(dir string) string { return dir + "/rules" }

func calls(c *Config) {
	text(rulesIn("/a"))  // want /a/rules
	text(rulesIn("/b"))  // want /b/rules
	text(rulesIn(c.Dir)) // want <Dir>/rules
}

func unknowns(c, d *Config, x, y string) {
	equal(x, x)                                 // want true
	equal(x, y)                                 // want false
	equal(c.Dir, d.Dir)                         // want true
	equal(c.Dir, c.Name)                        // want false
	equal(os.Getenv("HOME"), os.Getenv("HOME")) // want true
	equal(os.Getenv("HOME"), os.Getenv("TMP"))  // want false
	equal(os.Args[1], os.Args[2])               // want false
	equal(filepath.Join(x, "a"), x+"/a")        // want true
}
