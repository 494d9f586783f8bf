/// Looks through documents for fields that none has, and for locations stored latitude first.
///
/// It learns nothing from a document that the policy's `require` hides, and suggests only allowed names.
struct FieldSurvey: Sendable {
  /// How many documents lend their keys for suggestions, and how many keys are kept.
  private static var sampleSize: Int { 200 }
  private static var nameCapacity: Int { 2000 }
  /// The most fields that are reported as unknown.
  static var reportCapacity: Int { 5 }

  private struct Sought {
    let path: FieldPath
    let parts: [[UInt8]]

    init(_ path: FieldPath) {
      self.path = path
      parts = path.parts.map { Array($0.utf8) }
    }
  }

  private var unseen: [Sought]
  private var locations: [(path: FieldPath, compiled: CompiledPath)]
  private var latitudeFirst: [FieldPath] = []
  private var sampledCount = 0
  private var names: Set<String> = []
  private let allowed: AllowedFields?
  /// `nil` if it does not compile, and then no document is visible.
  private let requirement: PreparedQuery?

  init(of fields: NamedFields, policy: Policy?) {
    unseen = fields.all.map(Sought.init)
    locations = fields.locations.map { ($0, CompiledPath($0)) }
    allowed = policy?.fields
    requirement = try? PreparedQuery(Query(root: .and(policy?.requirements ?? [])))
  }

  /// Whether no further document can change the warnings.
  var isSettled: Bool { unseen.isEmpty && locations.isEmpty }

  /// Whether the keys of the next document could still be needed for a suggestion.
  var isSampling: Bool { !unseen.isEmpty && sampledCount < Self.sampleSize }

  @inline(__always)
  mutating func observe(_ document: PackedValue) {
    if !unseen.isEmpty { lookForUnseenFields(in: document) }
    for index in locations.indices {
      let isSwapped = locations[index].compiled.hasEnd(in: document) { end, _ in end?.isLatitudeFirst == true
      }
      if isSwapped, isVisible(document) { return latitudeFirst.append(locations.remove(at: index).path) }
    }
  }

  private mutating func lookForUnseenFields(in document: PackedValue) {
    func isPresent(_ field: Sought) -> Bool { document.has(field.parts) { _ in true } }
    guard isSampling || unseen.contains(where: isPresent), isVisible(document) else { return }
    unseen.removeAll(where: isPresent)
    guard isSampling else { return }
    sampledCount += 1
    collectNames(in: document, under: "", levels: 4)
  }

  private func isVisible(_ document: PackedValue) -> Bool {
    (try? requirement?.distance(ifMatching: document)) != nil
  }

  private mutating func collectNames(in value: PackedValue, under prefix: String, levels: Int) {
    guard levels > 0 else { return }
    if value.kind == .array {
      for element in value.elements.prefix(8) { collectNames(in: element, under: prefix, levels: levels - 1) }
    }
    guard value.kind == .document else { return }
    for (key, child) in value.fields where names.count < Self.nameCapacity && key.count <= 100 {
      let name = prefix + key.string
      names.insert(name)
      if child.isContainer { collectNames(in: child, under: name + ".", levels: levels - 1) }
    }
  }

  /// Adds what a copy of this survey found in other documents.
  mutating func merge(_ other: FieldSurvey) {
    unseen.removeAll { mine in !other.unseen.contains { $0.path == mine.path } }
    latitudeFirst += other.latitudeFirst.filter { !latitudeFirst.contains($0) }
    locations.removeAll { other.latitudeFirst.contains($0.path) }
    sampledCount = max(sampledCount, other.sampledCount)
    if names.count < Self.nameCapacity { names.formUnion(other.names) }
  }

  /// With no documents at all, no field is unknown.
  var warnings: [QueryWarning] {
    latitudeFirst.map(Self.storedLatitudeFirst)
      + unseen.prefix(sampledCount > 0 ? Self.reportCapacity : 0).map { unknown($0.path) }
  }

  private func unknown(_ path: FieldPath) -> QueryWarning {
    let candidates = names.sorted().filter { name in
      !name.isBytewiseEqual(to: path.text)
        && (try? FieldPath(name)).map { allowed?.allows($0) ?? true } == true
    }
    // Parse stores the pointer `owner` as `_p_owner`, and people leave out the parents of a nested field.
    let nearest =
      path.text.closestMatch(in: candidates)
      ?? candidates.first { $0 == "_p_" + path.text || $0.hasSuffix("." + path.text) }
    let topLevel = candidates.filter { !$0.utf8.contains(UInt8(ascii: ".")) }
    let listing = topLevel.prefix(12).joined(separator: ", ") + (topLevel.count > 12 ? ", …" : "")
    let remedy =
      nearest.map { "did you mean \($0.quoted)?" }
      ?? "check its spelling" + (topLevel.isEmpty ? "" : " against the fields that occur: \(listing)")
    return QueryWarning(.unknownField, "no document has the field \(path.text.quoted); \(remedy)")
  }

  private static func storedLatitudeFirst(at path: FieldPath) -> QueryWarning {
    QueryWarning(
      .swappedCoordinates,
      "\(path.text.quoted) holds objects that read {lat, lng}, but key names are ignored and the first number is "
        + "the longitude; store [longitude, latitude], or a GeoJSON Point")
  }
}

extension PackedValue {
  /// Whether a value at the path from `parts[index]` on, through arrays, passes `test`.
  fileprivate func has(_ parts: [[UInt8]], from index: Int = 0, where test: (PackedValue) -> Bool) -> Bool {
    guard index < parts.count else { return test(self) }
    if kind == .array {
      let isPosition = parts[index].allSatisfy(\.isDigit)
      return elements.contains {
        $0.has(parts, from: index, where: test)
          || isPosition && $0.kind == .document
            && $0.has(parts, from: index + 1, where: test)
      }
    }
    return parts[index].withUnsafeBufferPointer { self[bytes: $0] }?.has(parts, from: index + 1, where: test)
      == true
  }

  /// Whether this is `{lat: …, lng: …}` in one of the usual spellings, or a list that starts with one.
  @inline(__always)
  fileprivate var isLatitudeFirst: Bool {
    guard let point = kind == .array ? firstElement : self, point.kind == .document
    else { return false }
    var fields = point.fields
    guard let first = fields.next(), first.value.isNumber, let second = fields.next(), second.value.isNumber
    else { return false }
    func isNamed(_ key: Bytes, _ start: StaticString) -> Bool {
      key.drop { $0 == UInt8(ascii: "_") }.starts(with: start.bytes) { $0 | 0x20 == $1 }
    }
    return isNamed(first.key, "lat") && (isNamed(second.key, "lon") || isNamed(second.key, "lng"))
  }
}
