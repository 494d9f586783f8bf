/// Looks for a location of any form in single records. Those whose keys and types it has seen before cost little.
struct LocationFinder {
  private let policy: Policy?
  private var barrenShapes = Set<Int>()

  init(under policy: Policy?) { self.policy = policy }

  /// The name of a sure location outside the top-level keys `ignored`, and the setting that would choose it.
  mutating func location(in record: PackedValue, besides ignored: Set<String> = []) -> (String, Remedy)? {
    var hasher = Hasher()
    Self.hashShape(of: record, levels: 4, into: &hasher)
    let shape = hasher.finalize()
    guard !barrenShapes.contains(shape) else { return nil }
    let rest = Document(
      record.fields.filter { !ignored.contains($0.key.string) }.map {
        ($0.key.string, Value(copying: $0.value))
      })
    var ranking = LocationRanking(under: policy)
    rest.withPacked { ranking.observe($0) }
    if ranking.evidence == .strong, let field = ranking.best.first {
      return (field.text.quoted, .locationField)
    }
    let derivable = DerivableLocations(in: [rest], findsKeys: true, besides: nil, under: policy)
    if derivable.likelihood >= .namedPair, let location = derivable.likeliest.first {
      return (location.sourceName, location.textPath == nil ? .coordinates : .locationField)
    }
    if barrenShapes.count < 10_000 { barrenShapes.insert(shape) }
    return nil
  }

  private static func hashShape(of value: PackedValue, levels: Int, into hasher: inout Hasher) {
    hasher.combine(value.kind.rawValue)
    if value.kind == .string {
      let text = value.contents.prefix(200)
      hasher.combine(
        text.contains(where: \.isDigit)
          ? min(text.count { $0 == UInt8(ascii: ".") || $0 == UInt8(ascii: "(") }, 2) : -1)
    }
    guard levels > 0 else { return }
    if let first = value.firstElement { hashShape(of: first, levels: levels - 1, into: &hasher) }
    guard value.kind == .document else { return }
    for (key, child) in value.fields {
      hasher.combine(bytes: UnsafeRawBufferPointer(key))
      hashShape(of: child, levels: levels - 1, into: &hasher)
    }
  }
}
