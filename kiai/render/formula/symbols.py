"""The commands that a formula may use."""


def _table(entries: str) -> dict[str, str]:
    """The character of each command, from `command character command character …`."""
    words = entries.split()
    return dict(zip(words[::2], words[1::2], strict=True))


BINARY = _table(
    r"""+ + - − * ∗ \cdot ⋅ \times × \div ÷ \pm ± \mp ∓ \ast ∗ \star ⋆ \circ ∘ \bullet ∙ \oplus ⊕ \otimes ⊗
    \wedge ∧ \land ∧ \vee ∨ \lor ∨ \cup ∪ \cap ∩ \setminus ∖"""
)
RELATIONS = _table(
    r"""= = < < > > : : \approx ≈ \ne ≠ \neq ≠ \le ≤ \leq ≤ \ge ≥ \geq ≥ \ll ≪ \gg ≫ \equiv ≡ \sim ∼ \simeq ≃
    \propto ∝ \prec ≺ \succ ≻ \preceq ⪯ \succeq ⪰ \in ∈ \notin ∉ \ni ∋ \subset ⊂ \subseteq ⊆ \supset ⊃
    \supseteq ⊇ \mid ∣ \perp ⟂ \parallel ∥ \models ⊨ \vdash ⊢ \rightarrow → \to → \leftarrow ← \gets ←
    \uparrow ↑ \downarrow ↓ \leftrightarrow ↔ \updownarrow ↕ \Rightarrow ⇒ \Leftarrow ⇐ \Leftrightarrow ⇔
    \longrightarrow ⟶ \longleftarrow ⟵ \implies ⟹ \iff ⟺ \mapsto ↦"""
)
OPENING = _table(r"( ( [ [ \{ { \lbrace { \langle ⟨ \lceil ⌈ \lfloor ⌊")
CLOSING = _table(r") ) ] ] \} } \rbrace } \rangle ⟩ \rceil ⌉ \rfloor ⌋")
PREFIXES = _table(r"\neg ¬ \lnot ¬ \forall ∀ \exists ∃")
LARGE = _table(r"\sum ∑ \prod ∏ \bigcup ⋃ \bigcap ⋂ \bigwedge ⋀ \bigvee ⋁ \int ∫")
ORDINARY = _table(
    r"""\alpha α \beta β \gamma γ \delta δ \epsilon ϵ \varepsilon ε \zeta ζ \eta η \theta θ \vartheta ϑ
    \iota ι \kappa κ \lambda λ \mu μ \nu ν \xi ξ \pi π \rho ρ \sigma σ \varsigma ς \tau τ \upsilon υ \phi ϕ
    \varphi φ \chi χ \psi ψ \omega ω \Gamma Γ \Delta Δ \Theta Θ \Lambda Λ \Xi Ξ \Pi Π \Sigma Σ \Upsilon Υ
    \Phi Φ \Psi Ψ \Omega Ω \ell ℓ \infty ∞ \emptyset ∅ \varnothing ∅ \top ⊤ \bot ⊥ \partial ∂ \nabla ∇
    \ldots … \dots … \cdots ⋯ \checkmark ✓ \square □ \| ‖"""
)
SYMBOLS = BINARY | RELATIONS | OPENING | CLOSING | PREFIXES | LARGE | ORDINARY

COMMAND_OF = {character: command for command, character in reversed(SYMBOLS.items())} | {
    "·": r"\cdot",
    "′": "'",
    "″": "''",
}

_OTHERS = r"""
    \frac \tfrac \dfrac \binom \sqrt \left \right \bigl \bigr \Bigl \Bigr \lvert \rvert \vert \prime \not
    \log \ln \exp \max \min \arg \lim \sin \cos \tanh \Pr \bmod \operatorname
    \mathrm \mathbf \mathit \mathcal \mathbb \boldsymbol \hat \bar \tilde \vec \overline
    \xrightarrow \xleftarrow \overset \underset \quad \qquad \, \: \; \! \% \# \& \$ \_
"""
ALLOWED = frozenset([*SYMBOLS, *_OTHERS.split(), "\\ "])
