import ts from "typescript";
import { Families, isOwn } from "./families.ts";

/** A place where the source spells a property's name. */
export interface Use {
  name: ts.Identifier;
  /** A member of the property's family. */
  member: ts.Node;
  isDeclaration: boolean;
  /** Whether it names a variable too, as in `{ name }`. */
  isShorthand: boolean;
}

/** The expressions of which one gives a node its value. The checker may keep the type of only one of them. */
function branchesOf(node: ts.Node): readonly ts.Node[] {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isAsExpression(node)) return [node.expression];
  const choosers = [ts.SyntaxKind.QuestionQuestionToken, ts.SyntaxKind.BarBarToken];
  return ts.isBinaryExpression(node) && choosers.includes(node.operatorToken.kind) ? [node.left, node.right] : [];
}

/** Finds every use of a property in a program, and follows each value to the types that it is seen as. */
export function findUses(program: ts.Program): { uses: Use[]; families: Families } {
  const checker = program.getTypeChecker();
  const families = new Families(checker);
  const uses: Use[] = [];
  const typeOf = (node: ts.Node): ts.Type => checker.getTypeAtLocation(node);

  function noteRead(name: ts.Node, object: ts.Node, isShorthand: boolean): void {
    if (!ts.isIdentifier(name)) return;
    const properties = families.propertiesOf(typeOf(object)).filter((property) => property.name === name.text);
    const member = families.join(properties);
    if (!properties.every(({ declarations }) => declarations?.every(isOwn))) families.fix(properties, name.text);
    if (member) uses.push({ name, member, isDeclaration: false, isShorthand });
  }

  function noteNames(node: ts.Node): void {
    if (ts.isPropertyAccessExpression(node)) noteRead(node.name, node.expression, false);
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      noteRead(node.propertyName ?? node.name, node.parent, !node.propertyName);
    }
    if ((ts.isObjectLiteralElement(node) || ts.isClassElement(node) || ts.isTypeElement(node)) && node.name) {
      const { name, parent: member } = node;
      const isShorthand = ts.isShorthandPropertyAssignment(node);
      if (ts.isIdentifier(name)) uses.push({ name, member, isDeclaration: true, isShorthand });
      else if (ts.isStringLiteral(name)) families.fixed.push([member, name.text]);
      else families.expose(typeOf(member));
    }
    if (ts.isElementAccessExpression(node) && !(typeOf(node.argumentExpression).flags & ts.TypeFlags.NumberLike)) {
      for (const property of families.propertiesOf(typeOf(node.expression))) families.fix([property], property.name);
    }
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      if (ts.isStringLiteral(node.left)) families.fix(families.propertiesOf(typeOf(node.right)), node.left.text);
      else families.expose(typeOf(node.right));
    }
    if (ts.isForInStatement(node)) families.expose(typeOf(node.expression));
  }

  function noteCall(node: ts.CallExpression | ts.NewExpression): void {
    const { declaration } = checker.getResolvedSignature(node) ?? {};
    const callee = node.expression.getText();
    for (const [at, argument] of (node.arguments ?? []).entries()) {
      // The parameter as it was declared, since a generic one resolves to the argument's own type.
      const parameter = declaration?.parameters[at];
      if (parameter && !callee.endsWith(".bind")) families.relate(typeOf(argument), typeOf(parameter));
      if (/^Object\.(?:keys|entries|hasOwn)$/.test(callee)) families.expose(typeOf(argument));
      if (callee === "Object.assign") families.relate(typeOf(argument), typeOf(node.arguments?.[0] as ts.Node));
    }
    // Our own generic code may cast to a type that it is given, as that which wraps WebAssembly's exports does.
    if (declaration && isOwn(declaration)) {
      const given = ts.isNewExpression(node)
        ? (typeOf(node) as ts.TypeReference).typeArguments
        : node.typeArguments?.map(typeOf);
      for (const type of given ?? []) families.expose(type);
    }
  }

  function noteFlow(node: ts.Expression): void {
    const type = typeOf(node);
    families.join(families.propertiesOf(type));
    families.relate(type, checker.getContextualType(node));
    for (const branch of branchesOf(node)) families.relate(typeOf(branch), type);
    if (ts.isArrayLiteralExpression(node) && checker.isArrayType(type)) {
      for (const element of node.elements) families.relate(typeOf(element), type.getNumberIndexType());
    }
    if (ts.isBinaryExpression(node) && ts.isObjectLiteralExpression(node.left)) {
      const pattern = node.left.properties.map((property) => ({ declarations: [property] }));
      families.join([...pattern, ...families.propertiesOf(typeOf(node.right))]);
    }
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) noteCall(node);
  }

  function visit(node: ts.Node): void {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    // `bind` takes its `this` as unknown, and never looks at it.
    if (node.kind === ts.SyntaxKind.ThisKeyword && node.parent.getText().endsWith(".bind(this)")) return;
    noteNames(node);
    const isName =
      (node.parent as ts.NamedDeclaration)?.name === node && !ts.isShorthandPropertyAssignment(node.parent);
    if (ts.isExpression(node) && !isName && !ts.findAncestor(node, ts.isTypeNode)) noteFlow(node);
    if (ts.isReturnStatement(node) && node.expression) {
      const owner = ts.findAncestor(node, ts.isFunctionLike) as ts.SignatureDeclaration;
      if (!owner.type)
        families.relate(typeOf(node.expression), checker.getSignatureFromDeclaration(owner)?.getReturnType());
    }
    if (ts.isHeritageClause(node)) for (const base of node.types) families.relate(typeOf(node.parent), typeOf(base));
    ts.forEachChild(node, visit);
  }

  for (const file of program.getSourceFiles().filter(isOwn)) visit(file);
  for (const entry of program.getRootFileNames()) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(entry) as ts.Node) as ts.Symbol;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      families.expose(checker.getTypeOfSymbol(symbol));
      families.expose(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  return { uses, families };
}
