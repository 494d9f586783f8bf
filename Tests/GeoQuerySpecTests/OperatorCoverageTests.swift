import Foundation
import GeoQuery
import Testing

@testable import GeoQuerySpec

@Suite struct OperatorCoverageTests {
  @Test(arguments: ["/mongo/expressions.yaml", "/../docs/mongodb.md"])
  func `every operator of expressions is specified and listed`(path: String) throws {
    let text = try String(contentsOfFile: SpecFile.projectFolder + path, encoding: .utf8)
    let named = Set(text.matches(of: /\$\w+/).map { String($0.output) })
    #expect(QueryExpression.Operator.all.map(\.name).filter { !named.contains($0) } == [])
  }
}
