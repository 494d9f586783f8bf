import GeoQuery

/// Changes values in a YAML text in place, in the style that the author chose, and keeps every comment.
struct YAMLEditor {
  private let text: [UInt8]
  private var lineStarts: [Int]
  private let newline: String
  private var edits: [(range: Range<Int>, text: String)] = []

  init(_ text: [UInt8]) {
    self.text = text
    newline = text.withUnsafeBufferPointer { $0.includes([0x0D, 0x0A]) } ? "\r\n" : "\n"
    // Lines are counted as libyaml counts them.
    let breaks = ["\r\n", "\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"].map { Array($0.utf8) }
    var offset = text.starts(with: "\u{FEFF}".utf8) ? 3 : 0
    lineStarts = [offset]
    while offset < text.count {
      let isPlain = (0x20..<0x80).contains(text[offset])
      let length = isPlain ? nil : breaks.first { text[offset...].starts(with: $0) }?.count
      offset += length ?? 1
      if length != nil { lineStarts.append(offset) }
    }
  }

  /// Sets keys of the mapping under `key` in `parent`, creating it if needed.
  mutating func set(_ fields: [(key: String, value: Value)], under key: String, in parent: YAMLNode) {
    guard let entry = own(key, in: parent), let entries = entry.value.entries, !entry.value.isAlias,
      !entries.isEmpty
    else {
      var merged = parent[key]?.value.documentValue ?? Document()
      for field in fields { merged[field.key] = field.value }
      return set(key, to: .document(merged), in: parent)
    }
    for field in fields { set(field.key, to: field.value, in: entry.value) }
  }

  func edited() -> [UInt8] {
    var (result, offset) = ([UInt8](), 0)
    for edit in edits.sorted(by: { $0.range.lowerBound < $1.range.lowerBound })
    where edit.range.lowerBound >= offset {
      result += text[offset..<edit.range.lowerBound] + edit.text.utf8
      offset = edit.range.upperBound
    }
    return result + text[offset...]
  }

  /// The entry as written in `mapping` itself, and not merged into it from elsewhere.
  private func own(_ key: String, in mapping: YAMLNode) -> YAMLNode.Entry? {
    mapping.entries?.first { $0.key == key && range(of: mapping).contains(offset(of: $0.keyStart)) }
  }

  /// Sets one key of `mapping`, in place of all that it held.
  mutating func set(_ key: String, to value: Value, in mapping: YAMLNode) {
    guard let entry = own(key, in: mapping) else { return add("\(key): \(value.yaml)", to: mapping) }
    let old = entry.value
    if old.isBlock, let items = value.arrayValue, !items.isEmpty, old.elements != nil {
      return setItems(items, of: entry)
    }
    let anchor = old.anchor.map { " &\($0)" } ?? ""
    let span = offset(of: entry.keyEnd)..<offset(of: old.end)
    // Comments among the old values move to just above the key.
    let above = lineStarts[entry.keyStart.line]
    let margin = margin(at: above)
    edits.append((above..<above, comments(in: span, around: old).map { margin + $0 + newline }.joined()))
    edits.append((span, ":\(anchor) \(value.yaml)"))
  }

  /// Rewrites a list of dashes. An item that stays keeps its lines, and with them its comments.
  private mutating func setItems(_ values: [Value], of entry: YAMLNode.Entry) {
    let items = entry.value.elements ?? []
    // Each item's lines start with the line break before them.
    let bounds = [lineEnd(from: offset(of: entry.keyEnd))] + items.map(lineEnd(after:))
    let spans = zip(bounds, bounds.dropFirst()).map { $0..<max($0, $1) }
    let dashLine = lineStarts[(entry.keyStart.line + 1)...].first {
      text[$0...].first { $0 != UInt8(ascii: " ") } == UInt8(ascii: "-")
    }
    let lead = newline + margin(at: dashLine ?? text.count)
    var unused = Dictionary(grouping: items.indices.reversed()) { items[$0].value }
    let kept = values.map { unused[$0]?.popLast() }
    let dropped = Set(unused.values.joined())
    var lines = ""
    for index in 0..<max(values.count, items.count) {
      if dropped.contains(index) {
        lines += comments(in: spans[index], around: items[index]).map { lead + $0 }.joined()
      }
      guard index < values.count else { continue }
      lines +=
        kept[index].map { String(decoding: text[spans[$0]], as: UTF8.self) }
        ?? "\(lead)- \(values[index].yaml)"
    }
    edits.append((bounds[0]..<(spans.last?.upperBound ?? bounds[0]), lines))
  }

  private mutating func add(_ field: String, to mapping: YAMLNode) {
    let end = offset(of: mapping.end)
    let last = mapping.entries?.last { own($0.key, in: mapping) != nil }
    guard mapping.isBlock else {
      let place = last.map { offset(of: $0.value.end) } ?? offset(of: mapping.start) + 1
      return edits.append((place..<place, last == nil ? "\(field), " : ", \(field)"))
    }
    let line = String(repeating: " ", count: last?.keyStart.column ?? mapping.start.column) + field
    // A block scalar ends at the start of the next line, and anything else before its own line's comment.
    if mapping.end.column == 0 { return edits.append((end..<end, line + newline)) }
    let place = lineEnd(from: end)
    edits.append((place..<place, newline + line))
  }

  private func margin(at lineStart: Int) -> String {
    String(repeating: " ", count: text[lineStart...].prefix { $0 == UInt8(ascii: " ") }.count)
  }

  private func lineEnd(from offset: Int) -> Int {
    text[offset...].firstIndex { $0 == UInt8(ascii: "\n") || $0 == UInt8(ascii: "\r") } ?? text.count
  }

  /// The end of a node's last line. A block scalar's own end is past that, at the start of the next.
  private func lineEnd(after node: YAMLNode) -> Int {
    let isPast = node.end.column == 0 && node.end.line > node.start.line
    return lineEnd(from: isPast ? lineStarts[node.end.line - 1] : offset(of: node.end))
  }

  /// Outside keys and scalars, a `#` can only start a comment.
  private func comments(in span: Range<Int>, around node: YAMLNode) -> [String] {
    guard text[span].contains(UInt8(ascii: "#")), text[span].contains(where: { $0 == 0x0A || $0 == 0x0D })
    else {
      return lineComment(in: span, after: node)
    }
    var words: [Int: Int] = [:]
    func collect(_ node: YAMLNode) {
      if node.isAlias || node.scalar != nil {
        words[offset(of: node.start)] = offset(of: node.end)
        return
      }
      for entry in node.entries ?? [] { words[offset(of: entry.keyStart)] = offset(of: entry.keyEnd) }
      for child in node.elements ?? node.entries?.map(\.value) ?? [] { collect(child) }
    }
    collect(node)
    var (comments, place) = ([String](), span.lowerBound)
    while place < span.upperBound {
      let comment = text[place] == UInt8(ascii: "#") ? text[place..<lineEnd(from: place)] : []
      if !comment.isEmpty { comments.append(String(decoding: comment, as: UTF8.self)) }
      place = max(words[place] ?? 0, place + max(1, comment.count))
    }
    return comments
  }

  /// Within one line, a comment can only follow the node.
  private func lineComment(in span: Range<Int>, after node: YAMLNode) -> [String] {
    let rest = text[min(offset(of: node.end), span.upperBound)..<span.upperBound].drop {
      $0 != UInt8(ascii: "#")
    }
    return rest.isEmpty ? [] : [String(decoding: rest, as: UTF8.self)]
  }

  private func range(of node: YAMLNode) -> Range<Int> { offset(of: node.start)..<offset(of: node.end) }

  private func offset(of mark: YAMLNode.Mark) -> Int {
    guard mark.line < lineStarts.count else { return text.count }
    var offset = lineStarts[mark.line]
    for _ in 0..<mark.column where offset < text.count {
      repeat { offset += 1 } while offset < text.count && text[offset] & 0xC0 == 0x80
    }
    return offset
  }
}
