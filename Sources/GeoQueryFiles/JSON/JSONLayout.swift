import GeoQuery

/// How a JSON file holds its records, and what they mean, as its first bytes show.
struct JSONLayout: Sendable {
  enum Meaning {
    /// Extended JSON documents.
    case documents
    /// Objects in Parse's REST form.
    case parseObjects
    case features
  }

  var isOneRecordALine = false
  var envelope: Envelope?
  var meaning = Meaning.documents
  /// Set if the file's documents stand in no array or envelope.
  var firstObject: Wrapper?

  /// Set if the file is one object, not from MongoDB, which may only wrap the records that are meant.
  var wrapper: Wrapper? { firstObject.flatMap { $0.isAlone && !$0.hasID ? $0 : nil } }

  func framer(lineEnd: UInt8) -> any Framer {
    isOneRecordALine ? LineFramer(lineEnd: lineEnd) : JSONFramer(envelope: envelope, lineEnd: lineEnd)
  }

  /// Whether `head` is JSON, or JSON with a few stray lines in front, and so no table.
  static func isJSON(_ head: Bytes) -> Bool {
    var offset = 0
    for line in 0..<4 {
      offset = head.skippingJSONSpace(from: offset)
      guard offset < head.count else { return line == 0 }
      let second = head.skippingJSONSpace(from: offset + 1)
      let next = second < head.count ? head[second] : UInt8(ascii: "{")
      let startsKey = next == UInt8(ascii: "\"") || head[second...].starts(with: "_id:".utf8)
      if head[offset] == UInt8(ascii: "{"), line == 0 || startsKey { return true }
      if head[offset] == UInt8(ascii: "["),
        next == UInt8(ascii: "{") || line == 0 && !(65...90).contains(next & ~0x20)
      {
        return true
      }
      offset = head.offset(of: UInt8(ascii: "\n"), from: offset) ?? head.count
    }
    return false
  }

  /// Returns `nil` if only more of the file can tell.
  init?(head: Bytes, isWhole: Bool, lineEnd: UInt8, options: ReadOptions) {
    let format = options.format
    let text = head.part(head.skippingJSONSpace(from: 0)..<head.count)
    guard isWhole || !text.isEmpty else { return nil }
    envelope = options.recordsPath.map { Envelope(path: $0, isRequired: true) }
    if format == .jsonLines, envelope == nil {
      isOneRecordALine = true
      return
    }
    for candidate in [Envelope.features, .results] where envelope == nil {
      do {
        if try wraps(candidate, text, format: format) { envelope = candidate }
      } catch {
        if !isWhole, error.isNearEnd(of: text), head.count <= Limits.maxBytes { return nil }
      }
    }
    var cut = Cut()
    if envelope == nil, text.first != UInt8(ascii: "[") {
      firstObject = Wrapper(text)
      // A wrapper may have any size, since its records can be read one by one.
      if head.count > Limits.maxBytes, firstObject?.hasRecords == true || wrapper?.isTopoJSON == true {
        return
      }
      guard isWhole || text.contains(lineEnd) || (try? Self.firstValue(in: text)) != nil else { return nil }
      isOneRecordALine = Self.hasOneRecordALine(text, lineEnd: lineEnd)
    }
    if isOneRecordALine {
      cut.records = Self.lines(of: text, lineEnd: lineEnd)
      if cut.records.count > 1 { firstObject?.isAlone = false }
    } else {
      var framer = JSONFramer(envelope: envelope, lineEnd: lineEnd)
      framer.cut(text, isLast: isWhole, into: &cut)
      guard isWhole || !cut.records.isEmpty || cut.problem != nil else { return nil }
    }
    let sample = cut.records.prefix(100).compactMap {
      try? Self.firstValue(in: text.part($0)).value.documentValue
    }
    meaning = Self.meaning(of: sample, envelope: envelope, format: format)
    if meaning != .documents { firstObject = nil }
  }

  /// Whether the first object is an envelope, and not a document that has a field of the same name.
  private func wraps(_ envelope: Envelope, _ text: Bytes, format: DataFormat?) throws(QueryError)
    -> Bool
  {
    let ownFormat = envelope == .features ? DataFormat.geoJSON : .parse
    guard format == nil || format == ownFormat, let opening = try envelope.opening(in: text) else {
      return false
    }
    if format == ownFormat || opening.members["type"] == "FeatureCollection" { return true }
    let list = text.part(text.skippingJSONSpace(from: opening.listStart)..<text.count)
    let first: Value?
    do {
      first = list.first == UInt8(ascii: "]") ? nil : try Self.firstValue(in: list).value
    } catch {
      guard error.isNearEnd(of: list) else { return opening.members.isEmpty }
      throw QueryError(.syntax, error.message, span: text.count..<text.count)
    }
    let whole = (try? Self.firstValue(in: text))?.value.documentValue
    guard envelope == .results else {
      return whole.map { $0["type"] == "FeatureCollection" } ?? (first?.documentValue?["type"] == "Feature")
    }
    let isBare = (whole ?? opening.members).keys.allSatisfy(["results", "count", "className"].contains)
    return first?.documentValue?["objectId"]?.stringValue != nil && whole?["_id"] == nil
      || isBare && (first == nil || first?.documentValue != nil)
  }

  /// A bad line does not count against the layout, so that it is reported as one and can be skipped.
  private static func hasOneRecordALine(_ text: Bytes, lineEnd: UInt8) -> Bool {
    let lines = lines(of: text, lineEnd: lineEnd)
    var wholeLines = 0
    for line in lines {
      guard let (_, length) = try? firstValue(in: text.part(line.lowerBound..<text.count)) else {
        if wholeLines == 0, text.skippingJSONSpace(from: line.lowerBound + 1) >= line.upperBound {
          return false
        }
        continue
      }
      let next = text.skippingJSONSpace(from: line.lowerBound + length)
      if length > line.count || next < line.upperBound && text[next] == UInt8(ascii: "{") { return false }
      if text[line.lowerBound] == UInt8(ascii: "{"), next >= line.upperBound { wholeLines += 1 }
    }
    return wholeLines > 0 || lines.count == 1
  }

  /// The first hundred lines that are not blank, without the space in front.
  private static func lines(of text: Bytes, lineEnd: UInt8) -> [Range<Int>] {
    var (lines, start) = ([Range<Int>](), text.skippingJSONSpace(from: 0))
    while start < text.count, lines.count < 100 {
      let end = text.offset(of: lineEnd, from: start) ?? text.count
      lines.append(start..<end)
      start = text.skippingJSONSpace(from: end)
    }
    return lines
  }

  private static func firstValue(in text: Bytes) throws(QueryError) -> (value: Value, length: Int) {
    var writer = PackedWriter()
    let length = try JSONRecords.parseValue(text, into: &writer)
    let value = writer.value(at: 0)
    guard value.kind == .document else { return (.null, length) }
    return (.document(writer.finish()), length)
  }

  /// A record with an `_id` came out of MongoDB, and stays as it is.
  private static func meaning(of sample: [Document], envelope: Envelope?, format: DataFormat?) -> Meaning {
    if format == .geoJSON || envelope == .features { return .features }
    if format == .parse { return .parseObjects }
    guard format == nil, !sample.contains(where: { $0["_id"] != nil }) else { return .documents }
    if envelope == .results, sample.first?["objectId"]?.stringValue != nil { return .parseObjects }
    if sample.first?.withPacked(Feature.isFeatureOrGeometry) == true { return .features }
    return sample.contains { $0.withPacked(isParseObject) } ? .parseObjects : .documents
  }

  private static func isParseObject(_ record: PackedValue) -> Bool {
    let stamp = record["createdAt"] ?? record["updatedAt"] ?? record["className"] ?? record["ACL"]
    return record["objectId"]?.kind == .string && stamp != nil
      || record.elements.contains(where: \.isParseValue)
  }
}

extension PackedValue {
  /// Whether this is one of the typed values of Parse's REST form.
  var isParseValue: Bool {
    guard let type = self["__type"], type.kind == .string else { return false }
    return ["GeoPoint", "Polygon", "Date", "Pointer", "File", "Bytes", "Relation"].contains(
      type.contents.string)
  }
}
