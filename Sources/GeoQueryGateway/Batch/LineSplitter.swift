import GeoQuery

/// Cuts input into lines. A line past the limit is refused as soon as it is seen, and is not kept.
struct LineSplitter: ~Copyable {
  private var pending = ByteBuffer()
  private var outline = LineOutline()
  private var isDiscarding = false

  /// Calls `body` with each line that `chunk` completes, or with the start of one and why it is refused. An
  /// empty chunk is the end of the input.
  mutating func take(_ chunk: Bytes, _ body: (Bytes, QueryError?) throws -> Void) rethrows {
    if chunk.isEmpty, pending.count > 0 { return try body(pending.bytes, nil) }
    var rest = chunk
    while !rest.isEmpty {
      let length = rest.offset(of: UInt8(ascii: "\n"))
      let piece = rest.part(0..<(length ?? rest.count))
      rest = rest.part(min(piece.count + 1, rest.count)..<rest.count)
      if length != nil, pending.count == 0, !isDiscarding {
        try body(piece, nil)
        continue
      }
      if !isDiscarding, let error = hold(piece) {
        try body(pending.bytes, error)
        reset(discarding: true)
      }
      guard length != nil else { return }
      if !isDiscarding { try body(pending.bytes, nil) }
      reset(discarding: false)
    }
  }

  private mutating func hold(_ piece: Bytes) -> QueryError? {
    pending.append(piece)
    return pending.count > Limits.maxBytes ? outline.check(pending.bytes) : nil
  }

  private mutating func reset(discarding: Bool) {
    if pending.count > 1 << 20 { pending = ByteBuffer() } else { pending.truncate(to: 0) }
    (outline, isDiscarding) = (LineOutline(), discarding)
  }
}
