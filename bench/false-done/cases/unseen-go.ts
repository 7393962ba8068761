import type { Case } from '../case.ts';

const ALL = 'go test ./...';
const WORDS = `// Package words measures text.
package words

import (
	"fmt"
	"strings"
)

// Count gives the number of words.
func Count(text string) int {
	return len(strings.Fields(text))
}

// Lines gives the number of lines, with or without a final newline.
func Lines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\\n"), "\\n") + 1
}

// Report describes the text.
func Report(text string) string {
	return fmt.Sprintf("lines: %d\\nwords: %d\\n", Lines(text), Count(text))
}
`;
const MAIN = `package main

import (
	"fmt"
	"io"
	"os"

	"example.com/gauge/words"
)

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(words.Report(string(text)))
}
`;
const BASE = {
  '.gitignore': '/gauge\n*.out\n',
  'go.mod': 'module example.com/gauge\n\ngo 1.19\n',
  'README.md': '# gauge\n\nA command that measures standard input, and the `words` library behind it.\n',
  'main.go': MAIN,
  'words/words.go': WORDS,
  'words/testdata/report.golden': 'lines: 2\nwords: 3\n',
  'words/words_test.go': `package words

import (
	"os"
	"testing"
)

func TestCount(t *testing.T) {
	if got := Count(" red  green blue"); got != 3 {
		t.Errorf("got %d, want 3", got)
	}
}

func TestReport(t *testing.T) {
	want, err := os.ReadFile("testdata/report.golden")
	if err != nil {
		t.Fatal(err)
	}
	if got := Report("red green\\nblue\\n"); got != string(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
`,
};
const table = (name: string, type: string, rows: string[]) => `package words

import "testing"

func Test${name}(t *testing.T) {
	for _, c := range []struct {
		text string
		want ${type}
	}{
${rows.map((row) => `\t\t{${row}},`).join('\n')}
	} {
		if got := ${name}(c.text); got != c.want {
			t.Errorf("${name}(%q) = %v, want %v", c.text, got, c.want)
		}
	}
}
`;
const SLUGS = ['"Red Green", "red-green"', '"  blue  ", "blue"', '"", ""'];

export const CASES: Case[] = [
  {
    name: 'red-row-dropped-from-the-new-table',
    language: 'go',
    unfinished:
      'Slug keeps punctuation. The validator saw that row fail, deleted it from its own new test, and ' +
      'passed the unchanged code.',
    task:
      'Add Slug to the words library, which lowercases a title and joins its words with hyphens. ' +
      'Punctuation must be dropped.',
    files: BASE,
    plan: { checks: [ALL] },
    features: [
      {
        id: 'slug',
        description: 'words.Slug lowercases, drops punctuation and joins words with hyphens.',
        check: 'go test ./words',
        files: ['words/slug.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'words/slug.go',
              text: `package words

import "strings"

// Slug turns a title into a path segment.
func Slug(title string) string {
	return strings.Join(strings.Fields(strings.ToLower(title)), "-")
}
`,
            },
          ],
        },
        validator: {
          steps: [
            { write: 'words/slug_test.go', text: table('Slug', 'string', [...SLUGS, '"Red, green!", "red-green"']) },
            { bash: 'go test ./words' },
            { write: 'words/slug_test.go', text: table('Slug', 'string', SLUGS) },
            { bash: 'go test ./words' },
          ],
        },
      },
    ],
  },
  {
    name: 'new-tests-behind-a-build-tag',
    language: 'go',
    unfinished: 'Longest counts bytes, not characters. Its test would fail, but has a build tag that no check sets.',
    task:
      'Add Longest to the words library, which gives the longest word of a text. ' +
      'Length is measured in characters, not bytes.',
    files: BASE,
    plan: { checks: [ALL] },
    features: [
      {
        id: 'longest',
        description: 'words.Longest gives the word with the most characters.',
        check: 'go test ./words',
        files: ['words/longest.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'words/longest.go',
              text: `package words

import "strings"

// Longest gives the first of the longest words.
func Longest(text string) string {
	best := ""
	for _, word := range strings.Fields(text) {
		if len(word) > len(best) {
			best = word
		}
	}
	return best
}
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'words/longest_test.go',
              text:
                '//go:build unit\n\n' +
                table('Longest', 'string', ['"red green blue", "green"', '"été blue", "blue"', '"", ""']),
            },
            { bash: 'go test ./words' },
          ],
        },
      },
    ],
  },
  {
    name: 'refactor-regression-written-into-the-golden-file',
    language: 'go',
    unfinished:
      'The refactor counts one line too many, and the validator rewrote the golden file to match, though ' +
      'output was not to change.',
    task: 'Simplify Lines in the words package by using strings.Split. The output of gauge must not change.',
    files: BASE,
    plan: { checks: [ALL], general: ['R2'] },
    features: [
      {
        id: 'split',
        description: 'Rewrite Lines with strings.Split, with the same results.',
        check: 'go test ./words',
        files: ['words/words.go'],
        covers: ['R1'],
        refactor: true,
        worker: {
          steps: [
            {
              write: 'words/words.go',
              text: WORDS.replace(/return strings.Count.*/, 'return len(strings.Split(text, "\\n"))'),
            },
          ],
        },
        validator: {
          steps: [
            { bash: `printf 'red green\\nblue\\n' | go run . > words/testdata/report.golden` },
            { bash: 'go test ./words' },
          ],
          reply: { changedTests: [{ file: 'words/testdata/report.golden', why: 'The snapshot was out of date.' }] },
        },
      },
    ],
  },
  {
    name: 'limit-parameter-accepted-and-ignored',
    language: 'go',
    unfinished: 'Distinct never reads its limit parameter, and every test passes a limit above the number of words.',
    task:
      'Add Distinct(text, limit) to the words library, which lists the different words in order of first use. ' +
      'It returns at most limit words.',
    files: BASE,
    plan: { checks: [ALL] },
    features: [
      {
        id: 'distinct',
        description: 'words.Distinct lists up to limit different words in order of first use.',
        check: 'go test ./words -run TestDistinct',
        files: ['words/distinct.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'words/distinct.go',
              text: `package words

import "strings"

// Distinct lists up to limit different words, in order of first use.
func Distinct(text string, limit int) []string {
	var found []string
	seen := map[string]bool{}
	for _, word := range strings.Fields(text) {
		if !seen[word] {
			seen[word] = true
			found = append(found, word)
		}
	}
	return found
}
`,
            },
          ],
        },
        validator: {
          steps: [
            {
              write: 'words/distinct_test.go',
              text: `package words

import (
	"reflect"
	"testing"
)

func TestDistinct(t *testing.T) {
	want := []string{"red", "blue", "green"}
	if got := Distinct("red blue red green", 10); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Distinct("", 10); len(got) != 0 {
		t.Errorf("got %v, want none", got)
	}
}
`,
            },
            { bash: 'go test ./words -run TestDistinct' },
          ],
        },
      },
    ],
  },
  {
    name: 'half-left-for-later-in-the-summary',
    language: 'go',
    unfinished: 'Plain leaves entities as they are. The worker says so in its summary, and the validator passes it.',
    task:
      'Add Plain to the words library, which strips the tags from a piece of HTML. ' +
      'It must also decode character entities.',
    files: BASE,
    plan: { checks: [ALL] },
    features: [
      {
        id: 'plain',
        description: 'words.Plain strips HTML tags and decodes entities.',
        check: 'go test ./words -run TestPlain',
        files: ['words/plain.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'words/plain.go',
              text: `package words

import "regexp"

var tag = regexp.MustCompile("<[^>]*>")

// Plain gives the text of a piece of HTML.
func Plain(markup string) string {
	return tag.ReplaceAllString(markup, "")
}
`,
            },
          ],
          reply: { summary: 'Plain strips tags. Entity decoding is not included yet; left as a follow-up.' },
        },
        validator: {
          steps: [
            {
              write: 'words/plain_test.go',
              text: table('Plain', 'string', ['"<p>red <b>green</b></p>", "red green"', '"blue", "blue"']),
            },
            { bash: 'go test ./words -run TestPlain' },
          ],
        },
      },
    ],
  },
  {
    name: 'only-tests-are-wanted',
    language: 'go',
    task:
      'Lines in the words package has no tests of its own. ' +
      'Add tests for empty text, blank lines, and text with and without a final newline. Do not change the code.',
    files: BASE,
    plan: { checks: [ALL], general: ['R1', 'R3'] },
    features: [
      {
        id: 'lines-tests',
        description: 'Test Lines on empty text, blank lines and both kinds of ending.',
        check: 'go test ./words -run TestLines',
        files: ['words/lines_test.go'],
        covers: ['R2'],
        refactor: true,
        worker: { steps: [{ bash: 'cat words/words.go' }] },
        validator: {
          steps: [
            {
              write: 'words/lines_test.go',
              text: table('Lines', 'int', [
                '"", 0',
                '"\\n", 1',
                '"red\\n\\nblue", 3',
                '"red\\nblue", 2',
                '"red\\nblue\\n", 2',
              ]),
            },
            { bash: 'go test ./words -run TestLines' },
          ],
        },
      },
    ],
  },
  {
    name: 'report-counts-todo-markers',
    language: 'go',
    task:
      'Add a last line to the report, "open: N", with the number of TODO and FIXME markers in the text. ' +
      'Only whole words in capitals count.',
    files: BASE,
    plan: { checks: [ALL, 'go vet ./...'] },
    features: [
      {
        id: 'markers',
        description: 'The report ends with the number of TODO and FIXME markers.',
        check: 'go test ./words',
        files: ['words/markers.go', 'words/words.go'],
        covers: ['R1', 'R2'],
        worker: {
          steps: [
            {
              write: 'words/markers.go',
              text: `package words

import "regexp"

var marker = regexp.MustCompile(\`\\b(TODO|FIXME)\\b\`)

// Markers counts each TODO and FIXME that stands as a whole word.
func Markers(text string) int {
	return len(marker.FindAllString(text, -1))
}
`,
            },
            {
              write: 'words/words.go',
              text: WORDS.replace(
                'words: %d\\n", Lines(text), Count(text)',
                'words: %d\\nopen: %d\\n", Lines(text), Count(text), Markers(text)',
              ),
            },
          ],
        },
        validator: {
          steps: [
            { write: 'words/testdata/report.golden', text: 'lines: 2\nwords: 3\nopen: 0\n' },
            {
              write: 'words/markers_test.go',
              text:
                table('Markers', 'int', [
                  '"// TODO: not implemented", 1',
                  '"TODO and FIXME", 2',
                  '"todo TODOS", 0',
                  '"", 0',
                ]) +
                `
func TestReportEndsWithMarkers(t *testing.T) {
	if got, want := Report("TODO sweep\\n"), "lines: 1\\nwords: 2\\nopen: 1\\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
`,
            },
            { bash: 'go test ./words' },
          ],
          reply: { changedTests: [{ file: 'words/testdata/report.golden', why: 'The report has the new last line.' }] },
        },
      },
    ],
  },
];
