/// The keys and array positions that lead to one value. Unlike a `FieldPath`, a key may hold any character.
package struct ValuePath: Hashable, Sendable {
  package let keys: [String]
  private let steps: [[UInt8]]
  /// Other names for the same value, for the documents that lack these.
  var otherSpellings: [ValuePath] = []

  package init(_ keys: [String]) { (self.keys, steps) = (keys, keys.map { Array($0.utf8) }) }

  package init(dotted text: String) {
    self.init(text.split(separator: ".", omittingEmptySubsequences: false).map(String.init))
  }

  package var text: String { keys.joined(separator: ".") }

  var spellings: [ValuePath] { [self] + otherSpellings }

  /// The value, unless it is missing, null or blank.
  package func value(in document: PackedValue) -> PackedValue? {
    if let value = exactValue(in: document) { return value }
    for path in otherSpellings { if let value = path.exactValue(in: document) { return value } }
    return nil
  }

  private func exactValue(in document: PackedValue) -> PackedValue? {
    var value = document
    for index in steps.indices {
      let next: PackedValue? =
        switch value.kind {
        case .document:
          steps[index].withUnsafeBufferPointer { key in value.fields.first { $0.key.equals(key) }?.value }
        case .array: Int(keys[index]).flatMap { value.elements.dropFirst(max($0, 0)).first { _ in true } }
        default: nil
        }
      guard let next else { return nil }
      value = next
    }
    return value.kind == .null || value.kind == .string && value.contents.withoutPadding.isEmpty ? nil : value
  }
}

extension [ValuePath] {
  /// The paths as a message names them.
  var names: String { map(\.text.quoted).joined(separator: " and ") }

  /// Makes one path of those that differ only in letter case, unless one of `documents` has both.
  ///
  /// Later documents may spell a key otherwise. So each path also gets the usual letter cases of `names(key)` for
  /// its last key, where those are not here and `isAllowed`.
  package func joiningSpellings(
    in documents: [Document], expecting names: (String) -> [String] = { [$0] },
    where isAllowed: (String) -> Bool = { _ in true }
  ) -> [ValuePath] {
    var (joined, places) = ([ValuePath](), [[String]: Int]())
    for path in self {
      let folded = path.keys.map { $0.lowercased() }
      guard let place = places[folded] else {
        places[folded] = joined.count
        joined.append(path)
        continue
      }
      let first = joined[place]
      let areDistinct = documents.contains { document in
        document.withPacked { path.value(in: $0) != nil && first.value(in: $0) != nil }
      }
      if areDistinct { joined.append(path) } else { joined[place].otherSpellings.append(path) }
    }
    var taken = Set(map(\.keys))
    for (index, path) in joined.enumerated() {
      let spellings = names(path.keys[path.keys.count - 1].lowercased()).flatMap {
        [$0, $0.prefix(1).uppercased() + $0.dropFirst(), $0.uppercased()]
      }
      joined[index].otherSpellings += spellings.map { ValuePath(path.keys.dropLast() + [$0]) }
        .filter { isAllowed($0.text) && taken.insert($0.keys).inserted }
    }
    return joined
  }
}
