import GeoQuery
import GeoQueryFiles

/// The flags that say which fields a Parse class has.
enum SchemaOptions {
  static let schema = Option<[ParseClassDefinition]>(
    "--schema", "FILE", "Parse's classes: documents of _SCHEMA, or a reply of /schemas", completion: .files
  ) { path in
    // As a data file, a reply would be read as an export of objects, which drops each `className`.
    if path != "-", let reply = try? Document(json: TextSource.file(path).text()) {
      return try ParseClassDefinition.list([reply])
    }
    return try ParseClassDefinition.list(DataOptions.open(path).documents())
  }

  static let className = Option<String>("--class", "NAME", "the class of --schema that the query is on")

  /// The class of `--schema` that is meant: the one that `--class` or the query names, the only one, or the one that
  /// the first data file is named after.
  static func definition(_ arguments: Arguments, named given: String? = nil, files: [String]) throws
    -> ParseClassDefinition?
  {
    guard let classes = try arguments.value(of: schema) else {
      try arguments.refuse(className, because: "needs --schema")
      return nil
    }
    let named = try arguments.value(of: className) ?? given
    if named == nil, classes.count == 1 { return classes[0] }
    let stem = files.first?.split(separator: "/").last?.split(separator: ".").first.map(String.init)
    if let meant = classes.first(where: { $0.name == named ?? stem }) { return meant }
    throw QueryError.usage(
      named.map { "--schema has no class \($0.quoted)" }
        ?? "--schema has \(classes.count) classes, and none is named",
      hint: "give --class one of: " + classes.map(\.name).joined(separator: ", ").abbreviated)
  }
}
