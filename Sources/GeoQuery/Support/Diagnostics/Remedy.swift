/// A setting that would fix an error or a warning.
///
/// A message says in plain words what to do. A front end adds its own name for the setting, such as a flag.
package enum Remedy: Hashable, Sendable {
  /// With the value to give, where one is known.
  case format(String?)
  case encoding(String?)
  case records(String?)
  case delimiter
  case decimalMark
  case headerLine
  /// The names of the latitude and the longitude.
  case coordinates
  case textColumn
  case numberColumn
  case skipInvalid
  case locationField
  case nameField
  case rename(old: String, new: String)
  case nearPoint
  case schema
  case triggers
}
