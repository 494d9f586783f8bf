/// The names that occur in the first documents, from which a misspelt field gets its suggestion.
struct FieldNames: Sendable {
  /// How many documents lend their keys, and how many keys are kept.
  private static var sampleSize: Int { 200 }
  private static var capacity: Int { 2000 }

  private let allowed: AllowedFields?
  private var documentCount = 0
  private var names: Set<String> = []
  /// Those that hold a location.
  private var locations: Set<String> = []

  init(allowed: AllowedFields?) { self.allowed = allowed }

  var wantsMore: Bool { documentCount < Self.sampleSize }

  mutating func add(_ document: PackedValue) {
    documentCount += 1
    collectNames(in: document, under: "", levels: 4)
  }

  mutating func merge(_ other: FieldNames) {
    documentCount = max(documentCount, other.documentCount)
    guard names.count < Self.capacity else { return }
    names.formUnion(other.names)
    locations.formUnion(other.locations)
  }

  private mutating func collectNames(in value: PackedValue, under prefix: String, levels: Int) {
    guard levels > 0 else { return }
    if value.kind == .array {
      for element in value.elements.prefix(8) { collectNames(in: element, under: prefix, levels: levels - 1) }
    }
    guard value.kind == .document else { return }
    for (key, child) in value.fields where names.count < Self.capacity && key.count <= 100 {
      let name = prefix + key.string
      // No query can name a key that is empty, holds a dot or starts with $.
      guard !key.contains(UInt8(ascii: ".")), let path = try? FieldPath(strict: name) else { continue }
      if allowed?.allows(path) != false {
        names.insert(name)
        if child.isPlainlyLocation, !locations.contains(String(prefix.dropLast())) { locations.insert(name) }
      }
      if child.isContainer { collectNames(in: child, under: name + ".", levels: levels - 1) }
    }
  }

  /// The warning that no document has `path`, unless there are no documents.
  func unknownField(_ path: FieldPath, isLocation: Bool) -> QueryWarning? {
    guard documentCount > 0 else { return nil }
    let remedy = isLocation ? remedy(forLocation: path) : remedy(for: path)
    return QueryWarning(.unknownField, "no document has the field \(path.text.quoted); \(remedy)")
  }

  /// Only a field that holds locations is suggested, since a shape finds nothing in any other.
  private func remedy(forLocation path: FieldPath) -> String {
    let candidates = locations.sorted()
    if let nearest = candidates.count == 1 ? candidates[0] : path.text.closestMatch(in: candidates) {
      return "did you mean \(nearest.quoted)?"
    }
    return candidates.isEmpty
      ? "no other field seems to hold [longitude, latitude] or GeoJSON either"
      : "the fields that hold locations are \(Self.listing(candidates))"
  }

  private func remedy(for path: FieldPath) -> String {
    let candidates = names.sorted().filter { !$0.isBytewiseEqual(to: path.text) }
    // Parse stores the pointer `owner` as `_p_owner`, and people leave out the parents of a nested field.
    let nearest =
      path.text.closestMatch(in: candidates)
      ?? candidates.first { $0 == "_p_" + path.text || $0.hasSuffix("." + path.text) }
    if let nearest { return "did you mean \(nearest.quoted)?" + Self.parseSpelling(of: nearest) }
    let topLevel = candidates.filter { !$0.utf8.contains(UInt8(ascii: ".")) }
    return "check its spelling"
      + (topLevel.isEmpty ? "" : " against the fields that occur: \(Self.listing(topLevel))")
  }

  /// A Parse query is refused if it uses the names that Parse stores.
  private static func parseSpelling(of name: String) -> String {
    if name.hasPrefix("_p_") {
      return " In a Parse query it is the pointer \(String(name.dropFirst(3)).quoted)"
    }
    let spelling = ["createdAt", "updatedAt"].first { ParseStorage.storageName($0) == name }
    return spelling.map { " In a Parse query it is \($0.quoted)" } ?? ""
  }

  private static func listing(_ names: [String]) -> String {
    names.prefix(12).joined(separator: ", ") + (names.count > 12 ? ", …" : "")
  }
}

extension PackedValue {
  /// GeoJSON, or exactly two numbers. MongoDB also takes any longer list of numbers, which is rarely a place.
  fileprivate var isPlainlyLocation: Bool {
    guard isContainer else { return false }
    return isLegacyPair
      ? childCount == 2 && StoredLocation(self) != nil : self["coordinates"] != nil && self["type"] != nil
  }
}
