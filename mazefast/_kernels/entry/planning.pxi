# Plans and ticks for many agents. Cells are flat indices here.

from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.agents cimport camps, lacam, lns, runs
from mazefast._kernels.agents.fleet cimport NOBODY, Agent, Fleet, Site, survey
from mazefast._kernels.agents.pibt cimport Turn, begin_tick, end_tick, move_all, reorder
from mazefast._kernels.base cimport WORK_BETWEEN_CHECKS, check_interrupt, out_of_memory, poll_interrupt, zeroed
from mazefast._kernels.model cimport Grid, Place, place_of
from mazefast._kernels.simd.interface cimport GOAL_LANES, GoalBatch, simd

import numpy as np


cdef class Planner:
    cdef Workspace space
    cdef Fleet fleet
    cdef Turn* turns
    cdef runs.RunMemory run_memory
    cdef bint may_sweep
    cdef lacam.Lacam search
    cdef lns.Lns refinement
    cdef lns.Schedule plan
    cdef int64_t max_bytes
    cdef const uint8_t[:, ::1] tables
    cdef const int32_t[::1] earliest

    def __cinit__(self, grid_map, int32_t count, bint has_wide_tables, uint64_t random_state, int64_t max_bytes):
        self.space, self.max_bytes, self.may_sweep = Workspace(False), max_bytes, True
        self.fleet.grid, self.fleet.count = self.space.bind(grid_map), count
        self.fleet.has_wide_tables, self.fleet.random_state = has_wide_tables, random_state
        with nogil:
            self.fleet.sites = <Site*>zeroed(sizeof(Site) * self.fleet.grid.size)
            self.fleet.agents = <Agent*>zeroed(sizeof(Agent) * count)
            self.turns = <Turn*>zeroed(sizeof(Turn) * count)
            survey(&self.fleet)

    def __dealloc__(self):
        free(self.fleet.sites)
        free(self.fleet.agents)
        free(self.turns)
        free(self.plan.cells)
        runs.release(&self.run_memory)
        lacam.release(&self.search)
        lns.release(&self.refinement)

    @property
    def random_state(self):
        return self.fleet.random_state

    def sweep(self, const int32_t[::1] goals, const int32_t[::1] starts, uint8_t[:, ::1] tables,
              const int64_t[::1] rows,
              int32_t[::1] lengths):
        cdef const Grid* grid = self.fleet.grid
        cdef int64_t done = 0, lane
        cdef GoalBatch batch
        with nogil:
            if self.may_sweep and self.run_memory.block == NULL:
                runs.list_runs(&self.run_memory, grid, &self.fleet.interrupts)
            while self.may_sweep and done < goals.shape[0]:
                batch.count = min(GOAL_LANES, goals.shape[0] - done)
                batch.goals, batch.starts, batch.lengths = &goals[done], &starts[done], &lengths[done]
                for lane in range(batch.count):
                    batch.tables[lane] = &tables[rows[done + lane], 0]
                self.may_sweep = simd(grid).sweep_goals(grid, &self.run_memory.runs, &batch)
                done += batch.count * self.may_sweep
                poll_interrupt(&self.fleet.interrupts, 4 * grid.size)
        return done

    def set_goals(self, const int32_t[::1] goals, const uint8_t[:, ::1] tables, const int64_t[::1] rows):
        cdef Agent* agent
        cdef int32_t i
        self.tables = tables
        for i in range(self.fleet.count):
            agent = &self.fleet.agents[i]
            agent.goal, agent.goal_color, agent.table = goals[i], self.fleet.sites[goals[i]].color, NULL
            agent.cell, agent.is_settled = NOBODY, False
            if rows[i] >= 0:
                agent.table = &tables[rows[i], 0]

    def tick(self, const int32_t[::1] cells, const int32_t[::1] order):
        cdef int32_t[:, ::1] out = np.empty((2, self.fleet.count), np.int32)
        with nogil:
            begin_tick(&self.fleet, &cells[0])
            camps.settle(&self.fleet, &self.space.scratch.dirty)
            move_all(&self.fleet, self.turns, &order[0])
            end_tick(&self.fleet, &out[0, 0])
            reorder(&self.fleet, &out[0, 0], &order[0], &out[1, 0])
        return tuple(out.base)

    def begin(self, const int32_t[::1] starts, const int32_t[::1] order, const int32_t[::1] earliest):
        self.earliest, self.plan.earliest = earliest, &earliest[0]
        runs.release(&self.run_memory)
        lacam.begin(&self.search, &self.fleet, &starts[0], &order[0])

    def go_on(self):
        cdef int outcome
        with nogil:
            outcome = lacam.go_on(&self.search, &self.fleet, self.turns)
            if outcome == lacam.SOLVED:
                self.take_plan()
            elif self.search.node_count * self.search.node_bytes + 8 * self.search.open.size > self.max_bytes:
                out_of_memory(self.max_bytes)
            check_interrupt(&self.fleet.interrupts)
        return outcome

    cdef int take_plan(self) except -1 nogil:
        cdef lns.Schedule* plan = &self.plan
        cdef const lacam.Node* node = self.search.last
        cdef int64_t i, tick, count = self.fleet.count
        plan.horizon, plan.cells = node.tick, <int32_t*>zeroed(4 * count * (node.tick + 2))
        plan.arrivals = plan.cells + count * (node.tick + 1)
        while node != NULL:
            memcpy(plan.cells + count * node.tick, lacam.cells_of(node), 4 * count)
            node = node.parent
        lacam.release(&self.search)
        for tick in range(1, plan.horizon + 1):
            note_moves(plan.cells + count * tick, count, <int32_t>tick, plan.arrivals)
        for i in range(count):
            plan.delay += lns.delay_of(plan, <int32_t>i)
        return 0

    def improve(self, int64_t rounds):
        cdef int64_t done = 0
        with nogil:
            if self.refinement.routes == NULL and self.plan.delay:
                lns.begin(&self.refinement, &self.fleet, &self.plan, self.max_bytes)
            while done < rounds and self.plan.delay and self.fleet.interrupts.work < 4 * WORK_BETWEEN_CHECKS:
                lns.improve(&self.refinement, &self.fleet, &self.plan)
                done += 1
            check_interrupt(&self.fleet.interrupts)
        return done, self.plan.delay

    def positions(self):
        cdef int32_t[::1] arrivals = np.empty(self.fleet.count, np.int32)
        memcpy(&arrivals[0], self.plan.arrivals, 4 * self.fleet.count)
        cdef int32_t[:, :, ::1] out = np.empty((arrivals.base.max() + 1, self.fleet.count, self.fleet.grid.ndim),
                                               np.int32)
        with nogil:
            write_places(self.fleet.grid, self.plan.cells, out.shape[0] * out.shape[1], &out[0, 0, 0])
        return out.base, arrivals.base

    def places(self, const int32_t[::1] cells):
        cdef int32_t[:, ::1] out = np.empty((len(cells), self.fleet.grid.ndim), np.int32)
        write_places(self.fleet.grid, &cells[0], out.shape[0], &out[0, 0])
        return out.base


cdef void note_moves(const int32_t* cells, int64_t count, int32_t tick, int32_t* last_moves) noexcept nogil:
    cdef int64_t i
    for i in range(count):
        last_moves[i] = max(last_moves[i], tick & -<int32_t>(cells[i] != cells[i - count]))


cdef void write_places(const Grid* grid, const int32_t* cells, int64_t count, int32_t* out) noexcept nogil:
    cdef Place place
    cdef int64_t i
    for i in range(count):
        place = place_of(grid, cells[i])
        out[0] = <int32_t>place.at[0]
        out[grid.ndim - 2], out[grid.ndim - 1] = <int32_t>place.at[1], <int32_t>place.at[2]
        out += grid.ndim
