import GeoQuery

/// Finds the records of JSON that is not one to a line: an array, a feature collection, a `results` reply, or
/// values one after another. The parser checks what is inside them.
struct JSONFramer: Framer {
  private enum Place {
    case top, listStart, afterComma, afterRecord
    /// After the list of an envelope, whose other members are still to come.
    case envelopeEnd
  }

  private enum Step {
    case next(Int)
    case needsMore
    /// `offset` is where the error's span counts from.
    case failure(QueryError, offset: Int)
  }

  private let envelope: Envelope?
  private let lineEnd: UInt8
  private var place = Place.top
  /// How many objects stand round the list.
  private var envelopeDepth = 0

  init(envelope: Envelope?, lineEnd: UInt8) { (self.envelope, self.lineEnd) = (envelope, lineEnd) }

  mutating func cut(_ bytes: Bytes, isLast: Bool, into cut: inout Cut) {
    var offset = 0
    defer { cut.range = 0..<offset }
    while true {
      offset = bytes.skippingJSONSpace(from: offset)
      if offset == bytes.count, !isLast || place == .top { return }
      switch step(bytes, at: offset, isLast: isLast, into: &cut) {
      case .next(let next): offset = next
      case .needsMore:
        if bytes.count - offset > Limits.maxBytes {
          cut.problem = oversized(bytes.part(offset..<bytes.count))
        }
        return
      case .failure(let error, let origin):
        cut.problem = problem(error, in: bytes.part(origin..<bytes.count))
        return
      }
    }
  }

  private mutating func step(_ bytes: Bytes, at offset: Int, isLast: Bool, into cut: inout Cut)
    -> Step
  {
    guard offset < bytes.count else {
      let error = QueryError(
        .syntax, "the JSON ends early: expected '\(place == .envelopeEnd ? "}" : "]")'",
        hint: "the file may have been cut short")
      return .failure(error, offset: offset)
    }
    switch (place, bytes[offset]) {
    case (.top, "[") where envelope?.isRequired != true:
      (place, envelopeDepth) = (.listStart, 0)
    case (.listStart, "]"), (.afterRecord, "]"):
      place = envelopeDepth > 0 ? .envelopeEnd : .top
    case (.afterRecord, ","):
      place = .afterComma
    case (.afterRecord, _):
      return .failure(QueryError(.syntax, "expected ',' or ']' after a record", span: 0..<1), offset: offset)
    case (.afterComma, "]"):
      let error = QueryError(
        .syntax, "expected a record before ']'", hint: "remove the last comma", span: 0..<1)
      return .failure(error, offset: offset)
    case (.envelopeEnd, _):
      return closeEnvelope(bytes, at: offset, isLast: isLast, into: &cut)
    case (.top, _), (.listStart, _), (.afterComma, _):
      return record(bytes, at: offset, isLast: isLast, into: &cut)
    }
    return .next(offset + 1)
  }

  private mutating func record(_ bytes: Bytes, at offset: Int, isLast: Bool, into cut: inout Cut)
    -> Step
  {
    let rest = bytes.part(offset..<bytes.count)
    if place == .top, let opening = try? envelope?.opening(in: rest) {
      (place, envelopeDepth) = (.listStart, opening.depth)
      cut.foreignCRS = cut.foreignCRS ?? opening.members.withPacked(ReferenceSystem.foreignName)
      return .next(offset + opening.listStart)
    }
    switch JSONScanner.valueEnd(in: rest) {
    case .at(let length) where length < rest.count || rest[length - 1] | 0x20 == UInt8(ascii: "}") || isLast:
      if place == .top, let envelope, envelope.isRequired {
        return .failure(
          Self.firstError(in: rest) ?? envelope.absence(from: rest.part(0..<length)), offset: offset)
      }
      cut.records.append(offset..<offset + length)
      if place != .top { place = .afterRecord }
      return .next(offset + length)
    case .at, .beyond:
      return isLast ? .failure(Self.firstError(in: rest) ?? Self.unbalanced, offset: offset) : .needsMore
    case .lost: return .failure(Self.firstError(in: rest) ?? Self.unbalanced, offset: offset)
    }
  }

  private mutating func closeEnvelope(_ bytes: Bytes, at offset: Int, isLast: Bool, into cut: inout Cut)
    -> Step
  {
    let rest = bytes.part(offset..<bytes.count)
    do {
      let (members, length) = try Envelope.closing(in: rest, depth: envelopeDepth)
      cut.foreignCRS = cut.foreignCRS ?? members.withPacked(ReferenceSystem.foreignName)
      place = .top
      return .next(offset + length)
    } catch {
      return !isLast && error.isNearEnd(of: rest) ? .needsMore : .failure(error, offset: offset)
    }
  }

  /// A missing quote or bracket makes a record look endless, and is the better thing to report.
  private func oversized(_ record: Bytes) -> Cut.Problem {
    let start = record.part(0..<1 << 20)
    let error = Self.firstError(in: start).flatMap { $0.isNearEnd(of: start) ? nil : $0 }
    return problem(error ?? Limits.tooLarge("the record"), in: record)
  }

  private func problem(_ error: QueryError, in text: Bytes) -> Cut.Problem {
    let before = text.part(0..<min(error.span?.lowerBound ?? 0, text.count))
    return Cut.Problem(error: error.showing(text), linesAhead: before.occurrences(of: lineEnd))
  }

  private static var unbalanced: QueryError {
    QueryError(.syntax, "the brackets of this record do not match")
  }

  private static func firstError(in text: Bytes) -> QueryError? {
    var writer = PackedWriter()
    do {
      _ = try JSONRecords.parseValue(text, into: &writer)
      return nil
    } catch {
      return error
    }
  }
}
