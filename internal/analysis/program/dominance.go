package program

import "slices"

func (fn *Func) findDominators() {
	shapes := make([]blockShape, len(fn.Blocks))
	for i, b := range fn.Blocks {
		b.shape = &shapes[i]
	}
	children := make([][]*Block, len(fn.Blocks))
	idom := dominators(fn.Blocks[0], func(b *Block) []*Block { return b.Succs })
	for _, b := range fn.Blocks[1:] {
		if parent := idom[b.Index]; parent != nil {
			b.shape.idom, children[parent.Index] = parent, append(children[parent.Index], b)
		}
	}
	clock := 0
	var number func(*Block)
	number = func(b *Block) {
		clock++
		b.shape.pre = clock
		for _, child := range children[b.Index] {
			number(child)
		}
		b.shape.post = clock
	}
	number(fn.Blocks[0])
}

// findControls computes control dependence from post-dominators, as Ferrante et al. do.
func (fn *Func) findControls() {
	exit := &Block{Func: fn, Index: len(fn.Blocks)}
	into := make([][]*Block, exit.Index+1)
	for _, b := range fn.Blocks {
		next := b.Next()
		if len(next) == 0 || len(next) < len(b.Succs) {
			into[exit.Index] = append(into[exit.Index], b)
		}
		for _, s := range next {
			into[s.Index] = append(into[s.Index], b)
		}
	}
	ipdom := dominators(exit, func(b *Block) []*Block { return into[b.Index] })
	for _, b := range fn.Blocks {
		if b.Condition() == nil {
			continue
		}
		for _, e := range []Edge{{b, true}, {b, false}} {
			if !slices.Contains(b.Next(), e.To()) {
				continue
			}
			for runner := e.To(); runner != nil && runner != exit && runner != ipdom[b.Index]; runner = ipdom[runner.Index] {
				runner.shape.controls = append(runner.shape.controls, e)
			}
		}
	}
}

// postorder returns the blocks that root leads to. Root may be one block past the last of its function.
func postorder(root *Block, next func(*Block) []*Block) []*Block {
	var order []*Block
	seen := make([]bool, len(root.Func.Blocks)+1)
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b.Index] = true
		for _, s := range next(b) {
			if !seen[s.Index] {
				visit(s)
			}
		}
		order = append(order, b)
	}
	visit(root)
	return order
}

// dominators returns the immediate dominator for each block index, by the method of Cooper, Harvey and Kennedy.
func dominators(root *Block, next func(*Block) []*Block) []*Block {
	order := postorder(root, next)
	rank := make([]int, len(root.Func.Blocks)+1)
	for i, b := range order {
		rank[b.Index] = i
	}
	preds := make([][]int, len(order))
	for i, b := range order {
		for _, s := range next(b) {
			preds[rank[s.Index]] = append(preds[rank[s.Index]], i)
		}
	}
	const unset = -1
	top := len(order) - 1
	idom := slices.Repeat([]int{unset}, len(order))
	idom[top] = top
	for changed := true; changed; {
		changed = false
		for i := top - 1; i >= 0; i-- {
			meet := unset
			for _, p := range preds[i] {
				if idom[p] == unset {
					continue
				}
				for meet != unset && p != meet {
					if p < meet {
						p = idom[p]
					} else {
						meet = idom[meet]
					}
				}
				meet = p
			}
			changed = changed || idom[i] != meet
			idom[i] = meet
		}
	}
	tree := make([]*Block, len(rank))
	for i, b := range order[:top] {
		tree[b.Index] = order[idom[i]]
	}
	return tree
}
