/// The names that occur in the first documents, from which a misspelt field gets its suggestion.
struct FieldNames: Sendable {
  /// How many documents are sampled, and how many keys are kept.
  private static var sampleSize: Int { 200 }
  private static var capacity: Int { 2000 }

  private let allowed: AllowedFields?
  private var documentCount = 0
  private var names: Set<String> = []
  /// Those that seem to hold a location, each in the best state that a document has it in.
  private var locations: [String: LocationState] = [:]

  private enum LocationState: Comparable {
    case usable, latitudeFirst, text
  }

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
    locations.merge(other.locations, uniquingKeysWith: min)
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
        if let state = Self.state(of: child, at: path), locations[String(prefix.dropLast())] == nil {
          locations[name] = min(state, locations[name] ?? state)
        }
      }
      if child.isContainer { collectNames(in: child, under: name + ".", levels: levels - 1) }
    }
  }

  private static func state(of value: PackedValue, at path: FieldPath) -> LocationState? {
    if value.isPairAsText { return .text }
    guard value.isPlainlyLocation else { return nil }
    if let coordinates = value["coordinates"] { return coordinates.startsWithNumberAsText ? .text : .usable }
    let isLatitudeFirst = value.hasLatitudeKeyFirst || value.kind == .array && path.namesStoredLatitudeFirst
    return isLatitudeFirst ? .latitudeFirst : .usable
  }

  /// The warning that no document has `path`, unless there are no documents.
  func unknownField(_ path: FieldPath, isLocation: Bool) -> QueryWarning? {
    guard documentCount > 0 else { return nil }
    let (remedy, suggestion) = isLocation ? remedy(forLocation: path) : remedy(for: path)
    return QueryWarning(
      .unknownField, "no document has the field \(path.text.quoted); \(remedy)",
      fieldNames: [path.text, suggestion].compactMap(\.self))
  }

  /// Only a field that holds locations is suggested, and with whatever would still keep a shape from finding them.
  private func remedy(forLocation path: FieldPath) -> (text: String, suggestion: String?) {
    let best = locations.values.min()
    let candidates = locations.filter { $0.value == best }.keys.sorted()
    guard
      let nearest = path.text.closestMatch(in: locations.keys.sorted())
        ?? (candidates.count == 1 || best != .usable ? candidates.first : nil),
      let field = try? FieldPath(nearest)
    else {
      return candidates.isEmpty
        ? ("no other field seems to hold [longitude, latitude] or GeoJSON either", nil)
        : ("the fields that hold locations are \(Self.listing(candidates))", nil)
    }
    let obstacle =
      switch locations[nearest] {
      case .latitudeFirst: " " + QueryWarning.latitudeFirst(at: field).message
      case .text: " But " + LocationFlaw.textCoordinates.cause(at: field)
      case .usable, nil: ""
      }
    return ("did you mean \(nearest.quoted)?" + obstacle, nearest)
  }

  private func remedy(for path: FieldPath) -> (text: String, suggestion: String?) {
    let candidates = names.sorted().filter { !$0.isBytewiseEqual(to: path.text) }
    // Parse stores the pointer `owner` as `_p_owner`, and people leave out the parents of a nested field.
    let nearest =
      path.text.closestMatch(in: candidates)
      ?? candidates.first { $0 == "_p_" + path.text || $0.hasSuffix("." + path.text) }
    if let nearest { return ("did you mean \(nearest.quoted)?" + Self.parseSpelling(of: nearest), nearest) }
    let topLevel = candidates.filter { !$0.utf8.contains(UInt8(ascii: ".")) }
    let listing = topLevel.isEmpty ? "" : " against the fields that occur: \(Self.listing(topLevel))"
    return ("check its spelling" + listing, nil)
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
