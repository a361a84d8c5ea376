import Lean
import PitRef.Examples
import PitRef.Meek.Examples

/-! # The audit: `lake env lean Audit.lean`, after `lake build`

Fails if any declaration of the library rests on an axiom beyond Lean's standard three, which
rules out `sorry` and `native_decide`. Otherwise lists the theorems of `Statements.lean`.
-/

open Lean

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- The modules of the library, read from the sources so that none can be left out. -/
def libraryModules : IO (Array Name) := do
  let files ← System.FilePath.walkDir "PitRef"
  return (files.filter (·.extension == some "lean")).map fun file =>
    (file.withExtension "").components.foldl .str .anonymous

def declarationsOf (module : Name) : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  let some index := env.getModuleIdx? module | throwError "Audit.lean does not import {module}"
  return env.header.moduleData[index.toNat]!.constants

run_meta do
  for module in ← libraryModules do
    for declaration in ← declarationsOf module do
      for used in ← collectAxioms declaration.name do
        unless standardAxioms.contains used do
          throwError "{declaration.name} rests on the axiom {used}"
  for declaration in ← declarationsOf `PitRef.Statements do
    -- Lean's own auxiliary lemmas have no place in the source.
    if declaration.isTheorem && (← findDeclarationRanges? declaration.name).isSome then
      IO.println s!"checked {declaration.name}"
