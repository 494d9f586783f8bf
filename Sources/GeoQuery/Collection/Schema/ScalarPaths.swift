/// The paths at which some documents hold a value that is no object or array, in the order first seen.
package struct ScalarPaths {
  package private(set) var paths: [ValuePath] = []
  package private(set) var topLevelKeys = Set<String>()
  private var seen = Set<[String]>()

  /// With `entersPairs`, the paths also lead to the first two elements of an array.
  package init(in documents: [Document], entersPairs: Bool = false) {
    for document in documents { document.withPacked { visit($0, under: [], entersPairs: entersPairs) } }
  }

  private mutating func visit(_ value: PackedValue, under keys: [String], entersPairs: Bool) {
    guard paths.count < 1000, keys.count <= 4 else { return }
    if value.kind == .document {
      for (key, child) in value.fields {
        if keys.isEmpty { topLevelKeys.insert(key.string) }
        visit(child, under: keys + [key.string], entersPairs: entersPairs)
      }
    } else if value.kind == .array {
      for (index, element) in value.elements.prefix(entersPairs ? 2 : 0).enumerated() {
        visit(element, under: keys + [String(index)], entersPairs: entersPairs)
      }
    } else if seen.insert(keys).inserted {
      paths.append(ValuePath(keys))
    }
  }
}
