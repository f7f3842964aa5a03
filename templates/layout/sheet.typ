// The look of a PDF. kiai/render/typst.py calls these functions, and kiai/render/page.py has the same sizes.

#let inks = (black: rgb("1b1f24"), grey: rgb("5c6570"), accent: rgb("1d4f8c"))
#let fills = ("none": none, white: white, shade: rgb("dde6f2"), dark: rgb("59626d"))
#let tones = (good: rgb("1a6b36"), partly: rgb("8a5a00"), bad: rgb("b3261e"), neutral: inks.accent)
#let faint = rgb("b4bcc6")
#let tint = rgb("eef2f8")
#let serif = "New Computer Modern"
#let math-font = "New Computer Modern Math"
#let mono = "DejaVu Sans Mono"

#let styled(style, body) = text(
  font: serif, weight: if style == "bold" { 700 } else { 400 },
  style: if style == "italic" { "italic" } else { "normal" }, body,
)
#let flat(body) = text(font: math-font, weight: 400, body)
#let lowered(body) = text(font: math-font, size: 0.72em, weight: 400, baseline: 0.26em, body)
// Inline math may reach into the leading; without any, it gets all the room that it needs.
#let tall(body) = box({ set par(leading: 0pt); body })
#let code(body) = text(font: mono, size: 0.86em, body)
#let verbatim(body) = block(inset: (left: 16pt), code(body))
#let small(body) = text(size: 8.5pt, fill: inks.grey, body)
// Typst reuses the layout of a block that cannot break, wherever it stands, provided that nothing in it needs a
// location, as `par`, `strong`, `place` and `grid` do. So what many sheets share is set without those.
#let whole(body) = block(breakable: false, body)
#let bold(body) = text(weight: 700, body)
#let introduction(body, gap: 0.95em) = block(sticky: true, width: 100%, below: gap, body)
#let working(body, indent: 16pt, gap: 11pt) = block(inset: (left: indent), spacing: gap, {
  set par(leading: 0.72em)
  set text(font: math-font)
  body
})
#let shrunk(room, body) = context {
  let body = box(width: measure(body).width, body)
  scale(calc.min(1, room.to-absolute() / measure(body).width) * 100%, reflow: true, body)
}

#let section(level, title, aside, factor: 1) = block(
  sticky: true, breakable: false, width: 100%, above: (22pt, 16pt).at(level - 1) * factor, below: 10pt * factor,
  inset: (bottom: (5pt, 0pt).at(level - 1) * factor), stroke: (bottom: (0.5pt + faint, none).at(level - 1)),
  {
    text(size: (1.24em, 1.05em).at(level - 1), weight: 700, fill: inks.accent, title)
    if aside != "" { h(1fr); text(size: 9.5pt, fill: inks.grey, aside) }
  },
)

// What has the label <answer> becomes a form field in a handout.
#let answer-box(width, height) = [#rect(width: width, height: height, radius: 2pt, stroke: 0.6pt + inks.grey)<answer>]
#let margin-note(width, aside, short) = block(width: width, height: 0pt, align(right, stack(
  dir: ltr, spacing: 8pt,
  move(dy: 1pt, small(aside)), ..if short { (move(dy: -5.4pt, answer-box(96pt, 18pt)),) },
)))
#let prompt(indent, reserved, label, asked, aside, short, gap) = block(
  width: 100%, breakable: false, inset: (y: if short { 5.4pt } else { 0pt }),
  above: if short { 4pt } else { gap }, below: if short { 4pt } else { calc.min(8pt, gap) },
  stack(
    dir: ltr,
    block(width: indent, text(weight: 700, fill: inks.accent, label)),
    block(width: 100% - indent - reserved, if asked == none { v(0.7em) } else { asked }),
    margin-note(reserved, aside, short),
  ),
)
#let question(indent, reserved, label, asked, aside, answer, long, rest, room, gap: 14pt) = {
  let head = prompt(indent, reserved, label, asked, aside, answer == "short", gap)
  let rest = {
    rest
    if answer == "tall" { answer-box(100%, calc.max(room, 130pt)) } else if room > 0pt { block(height: room, spacing: 0pt) }
    if answer == "wide" { answer-box(100%, 44pt) }
  }
  if rest == none { head } else {
    block(breakable: long, width: 100%, above: gap, below: calc.min(10pt, gap), { head; pad(left: indent, rest) })
  }
}

#let callout(tone, sign, title, aside, long, body) = block(
  breakable: long, width: 100%, inset: (left: 10pt, right: 6pt, y: 7pt), above: 9pt,
  fill: tones.at(tone).lighten(95%), stroke: (left: 2.2pt + tones.at(tone)),
  {
    if sign + title + aside != "" {
      block(sticky: true, below: 8pt, width: 100%, {
        set text(fill: tones.at(tone))
        if sign != "" { text(font: mono, sign); h(0.4em) }
        text(weight: 700, title)
        if aside != "" { h(1fr); small(aside) }
      })
    }
    body
  },
)

// Rows of a given height, without an inset, take half the time of rows that must be measured.
#let data(factor, columns, prose, one-line, header, cells, row: 1.44em) = {
  set text(size: factor * 0.95em)
  let rule(weight) = grid.hline(stroke: weight + inks.black)
  let head = header.map(grid.cell.with(fill: tint))
  grid(
    columns: columns, rows: if one-line { row } else { auto },
    inset: if one-line { 0pt } else { prose.map(is-prose => (x: 0.5em * int(is-prose), y: 0.42em)) },
    align: if one-line { center + horizon } else { prose.map(is-prose => if is-prose { left } else { center }) },
    rule(0.7pt), ..if head != () { (grid.header(..head, rule(0.35pt)),) }, ..cells, rule(0.7pt),
  )
}
#let centred(long, body) = block(breakable: long, width: 100%, spacing: 1.15em, align(center, body))
// A grid would lay each item out three times, to find the widths and the height.
#let shelf(..items) = centred(false, stack(dir: ltr, spacing: 16pt, ..items.pos().map(align.with(horizon))))
#let beside(lead, room, rest) = shelf(lead, block(width: room, rest))

#let picture(width, height, factor, shapes) = {
  let drawn = block(width: width, height: height, breakable: false, shapes)
  if factor < 1 { scale(factor * 100%, reflow: true, drawn) } else { drawn }
}
#let frame(x, y, width, height, fill, radius, weight) = place(top + left, dx: x - width / 2, dy: y - height / 2, rect(
  width: width, height: height, fill: fills.at(fill), radius: radius, stroke: if weight > 0pt { weight + inks.black },
))
#let oval(x, y, width, height, fill) = place(top + left, dx: x - width / 2, dy: y - height / 2, ellipse(
  width: width, height: height, fill: fills.at(fill), stroke: 0.8pt + inks.black,
))
#let tag(x, y, body, size, style, ink) = place(
  top + center, dx: x - 50%, dy: y - 0.35 * size, text(size: size, fill: inks.at(ink), styled(style, body)),
)
#let path(shaft, head, weight, ink, dashed) = {
  let through(points) = (curve.move(points.first()), ..points.slice(1).map(curve.line))
  let dash = if dashed { (3pt, 2.5pt) }
  place(top + left, curve(stroke: (paint: inks.at(ink), thickness: weight, join: "round", dash: dash), ..through(shaft)))
  if head != () { place(top + left, curve(fill: inks.at(ink), ..through(head), curve.close())) }
}

#let scope = (
  styled: styled, flat: flat, lowered: lowered, tall: tall, code: code, verbatim: verbatim, whole: whole, bold: bold,
  introduction: introduction, working: working, shrunk: shrunk,
  section: section, question: question, callout: callout, data: data, centred: centred, shelf: shelf,
  beside: beside, picture: picture, frame: frame, oval: oval, tag: tag, path: path,
)
#let compact-scope = scope + (
  section: section.with(factor: 0.7), question: question.with(gap: 7pt), data: data.with(row: 1.32em),
  picture: (width, height, factor, shapes) => picture(width, height, calc.min(factor, 0.85), shapes),
  introduction: introduction.with(gap: 0.75em), working: working.with(indent: 0pt, gap: 7pt),
  centred: (long, body) => block(breakable: long, width: 100%, spacing: 8pt, align(center, body)),
)
// Typst remembers what a function gave for the same arguments, and how that was laid out.
#let evaluated(source, compact) = eval(source, scope: if compact { compact-scope } else { scope })

// The code is looked up, not passed in: under a page style that held it, nothing would be the same on two sheets.
#let footer = context for found in query(metadata) {
  small({ code(found.value); h(1fr); counter(page).display("1 / 1", both: true) })
}

#let sheet(sources, compact: false) = {
  let (head, ..blocks) = sources.split("\u{1e}").map(source => evaluated(source, compact))
  let (language, title, subtitle, sheet-code) = head
  set document(title: title, date: none)
  // This font's ligatures would turn two hyphens into a dash, and two commas into a quote.
  set text(font: (serif, math-font), size: if compact { 10pt } else { 10.5pt }, lang: language, ligatures: false)
  set par(leading: if compact { 0.52em } else { 0.62em }, spacing: if compact { 0.75em } else { 0.95em }, linebreaks: "simple")
  set list(indent: 4pt)
  show selector(list).or(enum): block.with(above: 0.62em)
  show math.equation: set text(weight: 400)
  set page(
    paper: "a4", footer: footer,
    margin: if compact { (x: (210mm - 504pt) / 2, top: 44pt, bottom: 54pt) } else {
      (x: (210mm - 476pt) / 2, top: 50pt, bottom: 58pt)
    },
  )
  metadata(sheet-code)
  block(width: 100%, below: 14pt, inset: (bottom: 10pt), stroke: (bottom: 1.2pt + inks.accent), grid(
    columns: (1fr, auto), column-gutter: 16pt, align: horizon,
    {
      par(leading: 0.45em, text(size: 19pt, weight: 700, fill: inks.accent, title))
      if subtitle != "" { block(above: 9pt, text(fill: inks.grey, subtitle)) }
    },
    if sheet-code != "" {
      block(fill: fills.shade, radius: 3pt, inset: (x: 8pt, y: 7pt), text(size: 13pt, code(sheet-code)))
    },
  ))
  blocks.join()
}
