"""The templates in examples/templates, on awkward enums, beside the C++ for the same schema."""

import html
import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt
from support.project import Project
from support.tools import ROOT, need, run

LABELS = [
    "a | b",
    '"quoted" \\ back',
    "<script>alert(1)</script> &amp;",
    "*stars* _bars_ `code` [link](x) ~~gone~~ snake_case",
    " two\nlines\r\t",
    "*/ ${x} {y} \u202e é \U0001f600 \u2028",
    "",
]
# What each word is called in Rust.
WORDS = {
    "type": "type_",
    "self": "self__",
    "self_": "self_",
    "8Bit": "_8Bit",
    "label": "label_",
    "None": "None_",
    "constructor": "constructor",
}
ENUMS = {
    "Option": {
        "doc": "Ends */ a comment,\n    and turns \u202e the text.",
        "prefix": "k",
        "underlying": "int8_t",
        "values": [
            *(
                {word: {"label": text, "doc": text}}
                for word, text in zip(WORDS, LABELS, strict=True)
            ),
            {"Old": {"same_as": "type", "deprecated": 'Use "type".'}},
            {"Low": {"value": -128, "accept": "lowest"}},
            {"Count": {"sentinel": True}},
        ],
    },
    "Bits": {
        "flags": True,
        "underlying": "uint64_t",
        "values": [
            "Read",
            "Write",
            {"Both": {"value": ["Read", "Write"]}},
            {"Top": {"value": 2**63}},
        ],
    },
}
MEMBERS = [
    *(("Option", word) for word in [*WORDS, "Old", "Low"]),
    *(("Bits", word) for word in ["Read", "Write", "Both", "Top"]),
]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("examples"))
    shutil.copytree(ROOT / "examples/templates", project.root / "t")
    outputs = {
        "enums.hpp": {"emit": ["enum", "to_string"]},
        "enums.md": {"template": "t/table.md.j2"},
        "enums.rs": {"template": "t/enums.rs.j2"},
        "enums.ts": {"template": "t/enums.ts.j2"},
    }
    project.generate(
        json.dumps({"version": 1, "enums": ENUMS, "outputs": outputs}).replace(
            r"\ud83d\ude00", r"\U0001f600"
        )
    )
    return project


@pytest.fixture(scope="module")
def in_cpp(generated):
    """A line for each of MEMBERS: its number, and the bytes of its label."""
    calls = "".join(f"show({enum}::{'k' * (enum == 'Option')}{word});" for enum, word in MEMBERS)
    main = f"""
        #include <cstdio>
        #include <string>
        #include "enums.hpp"
        template <class E> void show(E value) {{
          std::printf("%s ", std::to_string(+std::underlying_type_t<E>(value)).c_str());
          for (unsigned char byte : std::string(to_string(value))) std::printf("%02x", byte);
          std::puts("");
        }}
        int main() {{ {calls} }}
    """
    return generated.execute(main, flags=["-w"]).splitlines()


def test_rust_agrees_with_cpp(generated, in_cpp):
    names = [(enum.replace("Option", "Option_"), WORDS.get(word, word)) for enum, word in MEMBERS]
    calls = "".join(f"show!({enum}, {word});" for enum, word in names)
    generated.write(
        "main.rs",
        f"""
        mod enums;
        use enums::{{Bits, Option_}};
        macro_rules! show {{ ($enum:ident, $word:ident) => {{
            let label = $enum::$word.label().unwrap();
            assert_eq!($enum::from_label(label), Some($enum::$word));
            let bytes: Vec<_> = label.bytes().map(|byte| format!("{{:02x}}", byte)).collect();
            println!("{{}} {{}}", $enum::$word.0, bytes.concat());
        }} }}
        #[allow(deprecated)]
        fn main() {{
            {calls}
            assert!((Bits::Read | Bits::Write).contains(Bits::Both));
            assert_eq!(Option_::from_label("lowest"), Some(Option_::Low));
            assert_eq!((Option_::from_label("Count"), Option_(99).label()), (None, None));
        }}
        """,
    )
    run([need("rustc"), "--edition=2021", "-Dwarnings", "main.rs"], cwd=generated.root)
    assert run([generated.root / "main"]).stdout.splitlines() == in_cpp


def test_typescript_agrees_with_cpp(generated, in_cpp):
    calls = "".join(f'show({e}["{word}"], labelOf{e}, parse{e});' for e, word in MEMBERS)
    generated.write(
        "main.ts",
        f"""
        import {{ Bits, labelOfBits, parseBits }} from "./enums";
        import {{ Option, labelOfOption, parseOption }} from "./enums";
        declare const Buffer: any, console: any;
        function show<T>(value: T, labelOf: (value: any) => any, parse: (text: string) => T) {{
          if (parse(labelOf(value)) !== value) throw new Error(`${{value}} does not parse`);
          console.log(`${{value}} ${{Buffer.from(labelOf(value)).toString("hex")}}`);
        }}
        {calls}
        if ((Bits.Read | Bits.Write) !== Bits.Both) throw new Error("flags");
        if (parseOption("toString") !== undefined) throw new Error("a name of every object");
        """,
    )
    options = ["--strict", "--target", "es2020", "--lib", "es2020", "--module", "commonjs"]
    run([need("tsc", "node-typescript"), *options, "main.ts"], cwd=generated.root)
    printed = run([need("node", "nodejs"), "main.js"], cwd=generated.root).stdout
    assert printed.splitlines() == in_cpp


def test_markdown_shows_each_label_as_text(generated, in_cpp):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = reader.render((generated.root / "enums.md").read_bytes().decode())
    rows = re.findall(r"(?s)</code></td>\n<td.*?>(.*?)</td>\n<td>([^<]*)</td>", page)
    shown = [f"{int(number, 0)} {html.unescape(label).encode().hex()}" for number, label in rows]
    assert shown == list(dict.fromkeys(in_cpp))
    assert "<script" not in page


DOCS = [
    "Plain words, as in snake_case (and no more).",
    "Rebuild first:\n\n    make clean\n\nHolds a list<b> of a[i] &amp; *p*.",
    "```\nnot code\n```",
    "1. first",
    "- item",
    "---",
    "# Title",
    "Pass --force, and see https://example.com",
    "@internal @deprecated {@link Nowhere} _x_ \\* */ ~~y~~",
]


@pytest.fixture(scope="module")
def documented(tmp_path_factory):
    """Each of DOCS is that of an enum, of its first member, and why the second is deprecated."""
    project = Project(tmp_path_factory.mktemp("docs"))
    shutil.copytree(ROOT / "examples/templates", project.root / "t")
    enums = {
        f"E{n}": {"doc": text, "values": [{"A": {"doc": text}}, {"B": {"deprecated": flat(text)}}]}
        for n, text in enumerate(DOCS)
    }
    names = {"e.md": "table.md", "e.rs": "enums.rs", "e.ts": "enums.ts"}
    outputs = {output: {"template": f"t/{name}.j2"} for output, name in names.items()}
    project.generate(json.dumps({"version": 1, "enums": enums, "outputs": outputs}))
    return project


def flat(text):
    return " ".join(text.split())


def visible(page):
    return flat(html.unescape(re.sub(r"<[^>]*>", " ", page)))


def test_a_doc_stays_text_in_rust(documented):
    rustdoc = [need("rustdoc", "rustc"), "--edition=2021", "-Dwarnings", "e.rs"]
    assert "running 0 tests" in run([*rustdoc, "--test"], cwd=documented.root).stdout
    run(rustdoc, cwd=documented.root)
    for n, text in enumerate(DOCS):
        body = documented.read(f"doc/e/struct.E{n}.html").partition("</head>")[2]
        assert visible(body).count(flat(text)) >= 3, text
    assert f"/// {DOCS[0]}\n#[derive" in documented.read("e.rs")


def test_a_doc_stays_text_in_typescript(documented):
    comments = re.findall(r"/\*\* (?!The label)(.*?) \*/", documented.read("e.ts"))
    assert [comment.count("@") for comment in comments] == [0, 0, 1] * len(DOCS)
    reader = MarkdownIt("commonmark").enable("strikethrough")
    shown = [visible(reader.render(comment.removeprefix("@deprecated "))) for comment in comments]
    assert shown == [flat(text) for text in DOCS for _ in range(3)]


def test_a_doc_stays_text_in_markdown(documented):
    page = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(documented.read("e.md"))
    )
    assert list(map(visible, re.findall("<p>(.*)</p>", page))) == list(map(flat, DOCS))
    assert [text for text in DOCS if visible(page).count(flat(text)) < 3] == []
