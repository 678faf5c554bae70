// The look of the PDF. `report` holds its title, author, description, lang and paper.
// The text calls the functions below, so own.typ can redefine any of them.

#let chinese = report.lang == "zh"
#let serif = "Reportgen Serif"
// In Chinese, quotation marks, dashes and ellipses come from the Chinese font, and bold is Hei.
#let faces(han, lang: report.lang) = if lang == "zh" {
  ((name: serif, covers: "latin-in-cjk"), (name: "Reportgen Symbols", covers: regex("[^“”‘’—…·\u{2e80}-\u{ffef}]")), han, serif)
} else { (serif, "Reportgen Symbols", han) }
#let song = faces("Reportgen Song")
#let hei = faces("Reportgen Hei")
#let indent = if chinese { 2em } else { 1.5em }
#let leading = if chinese { 0.62em } else { 0.3em }
#let grey = luma(70)

#set document(title: report.title, author: if report.author == "" { () } else { report.author }, description: report.description)
#set text(font: song, size: 10.5pt, lang: report.lang, region: if chinese { "cn" } else { "gb" }, top-edge: 0.76em, bottom-edge: -0.24em)
#set text(costs: (hyphenation: 200%))
#set par(justify: true, leading: leading, spacing: leading + 0.1em, first-line-indent: (amount: indent, all: true))
#show strong: set text(font: hei)
#show emph: it => { show regex("\p{Han}+"): set text(font: hei); it }

#let running-head = context {
  let chapters = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
  let chapter = chapters.find(it => it.location().page() == here().page())
  if chapter == none and chapters != () { chapter = chapters.last() }
  let letters = report.title.clusters()
  let most = if letters.all(letter => letter.len() < 3) { 60 } else { 28 }
  set text(size: 8.5pt, fill: grey)
  set par(first-line-indent: 0pt, justify: false)
  block(width: 100%, stroke: (bottom: 0.4pt + luma(150)), inset: (bottom: 3pt), {
    if letters.len() > most { letters.slice(0, most).join() + "…" } else { report.title }
    h(1fr)
    if chapter != none { if chapter.numbering != none { (chapter.numbering)(); h(0.6em) }; chapter.body }
  })
}
#set page(
  paper: if report.paper == "A4" { "a4" } else { "us-letter" },
  margin: (x: 72pt, top: 72pt, bottom: 66pt),
  header: running-head,
  numbering: "1",
)

#let named(body, name) = if name == none { body } else [#body#name]
#let linked(target: none, body) = link(target, body)
#show link: it => if type(it.dest) == str { text(fill: rgb("#00497a"), it) } else { it }
#let in-language(lang: "en", body) = text(lang: lang, region: none, font: faces("Reportgen Song", lang: lang), body)

// Headings and paragraphs

#show heading: set text(font: hei, weight: "bold", size: 10.5pt, hyphenate: false)
#show heading: set par(justify: false, first-line-indent: 0pt)
#show heading: set block(above: 1.1em, below: 0.5em)
#show heading.where(level: 1): set text(size: 14.5pt)
#show heading.where(level: 1): set block(above: 1.25em, below: 0.65em)
#show heading.where(level: 2): set text(size: 12pt)
#show heading: it => block(sticky: true, if it.numbering == none { it.body } else {
  grid(columns: 2, column-gutter: 0.8em, (it.numbering)(), it.body)
})
#let titled(level: 1, number: "", name: none, body) = named(
  heading(level: level, numbering: if number != "" { (..) => number }, bookmarked: level < 3, body), name,
)

#let continued(body) = { set par(first-line-indent: 0pt); body; parbreak() }
#let opening(body) = if chinese { body } else { continued(body) }
#let caution(body) = body
#let centred(body) = align(center, continued(body))
#let together(body) = block(breakable: false, above: 1.3em, width: 100%, body)
#let horizontalrule = align(center, block(spacing: 1em, line(length: 40%, stroke: 0.5pt)))
#set list(indent: indent, marker: ([•], [–]))
#set enum(indent: indent)
#show selector.or(list, enum, terms, quote.where(block: true)): it => block(spacing: leading + 0.35em, {
  set par(first-line-indent: 0pt)
  it
})
#show quote.where(block: true): set pad(x: 2em)

#let work(lang: "en", name: none, number, body) = block(spacing: 0.55em, in-language(lang: lang, {
  set text(size: 9.5pt)
  set par(first-line-indent: 0pt, leading: 0.25em)
  named(grid(columns: (2.3em, 1fr), number, body), name)
}))

// Front matter

#let cover(body) = page(header: none, numbering: none, {
  set align(center)
  set par(first-line-indent: 0pt, justify: false)
  v(2fr)
  body
  v(3fr)
})
#let masthead(body) = block(width: 100%, below: 2em, {
  set align(center)
  set par(first-line-indent: 0pt, justify: false)
  body
})
#let cover-logo(file: none, width: auto, alt: none) = block(below: 2.5em, image(file, width: width, alt: alt))
#let cover-kind(body) = block(below: 2em, if chinese {
  text(font: hei, size: 30pt, tracking: 0.4em, body)
} else { text(size: 14pt, tracking: 0.12em, upper(body)) })
#let cover-title(body) = block(
  width: 100%, stroke: (top: 1.2pt, bottom: 0.5pt), inset: (y: 16pt), below: 1.2em,
  text(font: hei, weight: "bold", size: if chinese { 19pt } else { 21pt }, hyphenate: false, body),
)
#let cover-draft(body) = block(strong(body))
#let cover-fields(..cells) = layout(room => {
  let cells = cells.pos()
  let is-line(y) = chinese or measure(cells.at(2 * y + 1)).width == 0pt
  let widest(start) = calc.max(0pt, ..cells.slice(calc.min(start, cells.len())).chunks(2).map(pair => measure(text(12pt, pair.first())).width))
  let lined = range(calc.quo(cells.len(), 2)).map(is-line)
  let first = calc.min(widest(0) + 17pt, 0.4 * room.width)
  let second = calc.min(calc.max(widest(1) + 17pt, if chinese { 210pt } else if true in lined { 150pt } else { 0pt }), room.width - first)
  set text(size: 12pt)
  v(calc.min(60pt, calc.max(0pt, 330pt - 12pt * cells.len())))
  table(
    columns: (first, second),
    align: (right + bottom, (if chinese { center } else { left }) + bottom),
    inset: (x: 8pt, top: if chinese { 12pt } else { 7pt }, bottom: 4pt),
    stroke: (x, y) => if x == 1 and lined.at(y) { (bottom: 0.5pt) },
    ..cells,
  )
})

#let contents(body) = { body; pagebreak(weak: true) }
#let contents-entry(level: 1, target: none, number, title) = block(
  above: if level == 1 { 0.62em } else { 0.28em }, below: 0pt, inset: (left: (level - 1) * 1.5em),
  link(target, {
    set text(font: hei, weight: "bold") if level == 1
    set par(first-line-indent: 0pt, leading: 0.3em)
    if number != [] { box(width: if level == 1 { 1.5em } else { 2.4em }, number) }
    title
    box(width: 1fr, inset: (left: 0.5em), if level > 1 { repeat(gap: 0.45em)[.] })
    box(width: 1.8em, align(right, context counter(page).at(target).first()))
  }),
)

// Formulas

#show math.equation: set text(font: ("Reportgen Symbols", serif, "Reportgen Song"))
#let shrunk(body, width, room) = if width <= room { body } else {
  scale(room / width * 100%, reflow: true, box(width: width, body))
}
// A little too wide, a formula shrinks. Much too wide, it breaks after its signs, and shrinks if it still must.
#let broken(formula) = layout(room => {
  let items = formula.body.at("children", default: (formula.body,))
  let is-sign(item) = item.at("text", default: "") in ("=", "+", "−", "≤", "≥", "<", ">", "≈", "⇒", "→", ",")
  let runs = items.fold(((),), (runs, item) => {
    runs.last().push(item)
    if is-sign(item) { runs.push(()) }
    runs
  }).filter(run => run != ())
  let piece(run) = box(math.equation(math.display(run.join())))
  let whole = measure(piece(items)).width
  if whole * 0.85 <= room.width { return align(center, shrunk(piece(items), whole, room.width)) }
  let lines = runs.fold(((),), (lines, run) => {
    if lines.last() != () and measure(piece(lines.last() + run)).width > room.width { lines.push(()) }
    lines.last() += run
    lines
  }).map(piece)
  let widest = calc.max(..lines.map(line => measure(line).width))
  for line in lines { align(center, block(spacing: 0.6em, shrunk(line, widest, room.width))) }
})
#let fitted(formula) = context {
  if measure(formula).width <= page.width - if formula.block { 200pt } else { 170pt } { formula } else { broken(formula) }
}
#let displayed(name: none, number, body) = block(width: 100%, spacing: 0.85em, context {
  let side = if number == [] { 0pt } else { measure(number).width + 6pt }
  let left = if measure(body).width > page.width - 144pt - 2 * side { 0pt } else { side }
  set par(first-line-indent: 0pt)
  named(grid(columns: (left, 1fr, side), align: (center, center + horizon, right + horizon), [], body, number), name)
})

// Figures and tables

#let picture(file: none, width: auto, alt: none) = box(layout(room => image(file, width: calc.min(width, room.width), alt: alt)))
#set figure(numbering: none, gap: 0.7em)
#set place(clearance: 1.5em)
#show figure: set par(first-line-indent: 0pt)
#show figure: set block(spacing: 1.1em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(sticky: it.position == top, inset: (x: 1.2em), spacing: 0pt, {
  set text(size: 9.5pt)
  set par(leading: leading - 0.08em, justify: true)
  layout(room => if measure(it.body).width > room.width { block(width: room.width, align(left, it.body)) } else { it.body })
})
// What is taller than most of a page stays in the text, and a table then breaks across pages.
// Measuring a table costs as much as setting it, so one that is plainly `short` is spared.
#let captioned(kind: image, floats: true, short: false, name: none, number, words, body) = context {
  let caption = if number != [] { strong(number) + h(0.7em) + words } else if words != [] { words }
  let tall = kind == table and not short and measure(body, width: page.width - 144pt).height > 0.5 * page.height
  show figure: set block(breakable: tall)
  if tall or not floats { place.flush() }
  named(figure(body, kind: kind, caption: caption, placement: if floats and not tall { auto }), name)
}

// Three rules: above, under the header, and below. `spaced` rows begin a block of their own.
#let ruled(head: 1, spaced: (), scale: 1, body) = {
  set text(size: 9.3pt * scale, hyphenate: false, number-width: "tabular")
  set par(justify: false, first-line-indent: 0pt, leading: 0.2em)
  set table(
    stroke: (x, y) => if y == head - 1 { (bottom: 0.5pt) },
    inset: (x, y) => (x: 0.5em, top: if y in spaced { 0.65em } else if y in (0, head) { 0.42em } else { 0.2em }, bottom: if y == head - 1 { 0.3em } else { 0.16em }),
  )
  show table.cell: it => { set align(bottom) if it.y < head; it }
  align(center, block(stroke: (y: 0.9pt), inset: (bottom: 0.15em), spacing: 1.1em, body))
}
#let column-group(body) = { pad(bottom: 0.3em, body); place(bottom, line(length: 100%, stroke: 0.4pt)) }

// Code. Weight and shade tell the tokens apart on a grey printer too.

#let token-styles = (
  k: (fill: rgb("#00497a"), weight: "bold"), f: (weight: "bold"), s: (fill: rgb("#1d6b3c")), c: (fill: rgb("#666666")),
)
// Each line is a list of tokens, and each token its class in code.css and its text.
#let listing(..lines) = {
  let lines = lines.pos()
  show raw.line: line => lines.at(line.number - 1).map(((kind, code)) => text(..token-styles.at(kind, default: (:)), code)).join()
  raw(block: true, lines.map(line => line.map(array.last).join(default: "")).join("\n"))
}
#show raw: set text(font: ("Reportgen Mono", ..song), size: 1.05em)
#let coded(body) = {
  show strong: set text(font: ("Reportgen Mono", ..hei))
  show regex("[!-~]{30,}"): word => word.text.clusters().join(box())
  body
}
#show raw.where(block: false): coded
// What wraps is indented, so that it is not read as a new line.
#show raw.where(block: true): it => block(width: 100%, stroke: (y: 0.5pt), inset: (y: 0.8em), spacing: 1.3em, {
  set text(size: 8pt)
  set align(left)
  set par(justify: false, first-line-indent: 0pt, hanging-indent: 4em, leading: 0.3em, spacing: 0.3em)
  show: coded
  for line in it.lines { par(if line.text.trim() == "" { sym.space.nobreak } else { line }) }
})
