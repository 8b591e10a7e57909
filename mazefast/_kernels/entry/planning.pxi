# Plans and ticks for many agents. Cells are flat indices here.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.agents cimport camps, lacam, lns, passing, runs
from mazefast._kernels.agents.fleet cimport NOBODY, Agent, Fleet, Site, after, survey
from mazefast._kernels.agents.narrow_repair cimport Decoder, mend_narrow
from mazefast._kernels.agents.pibt cimport Turn, begin_tick, end_tick, reorder
from mazefast._kernels.base cimport (WORK_BETWEEN_CHECKS, Buffer, Stack, check_interrupt, heap_push, out_of_memory,
                                     poll_interrupt, push, room_for, take_lowest, zeroed)
from mazefast._kernels.general cimport repair
from mazefast._kernels.model cimport Grid, Place, follow, legal_steps, place_of
from mazefast._kernels.simd.interface cimport GOAL_LANES, GoalBatch, simd

import numpy as np


cdef enum:  # the rows of a crowd's records, as in _grid/codes.py
    CELL_ROW, GOAL_ROW, ORDER_ROW, PASSING_ROW, HOLD_ROW, IDLE_ROW, STALLED_ROW


cdef class Planner:
    cdef Workspace space
    cdef Fleet fleet
    cdef Turn* turns
    cdef Buffer agent_memory, turn_memory
    cdef Decoder decoder
    cdef runs.RunMemory run_memory
    cdef bint may_sweep
    cdef lacam.Lacam search
    cdef lns.Lns refinement
    cdef lns.Schedule plan
    cdef int64_t max_bytes
    cdef const uint8_t[:, ::1] tables
    cdef const int32_t[::1] earliest

    def __cinit__(self, grid_map, bint has_wide_tables, double scale, uint64_t random_state, int64_t max_bytes):
        self.space, self.max_bytes, self.may_sweep = Workspace(False), max_bytes, True
        self.fleet.grid, self.fleet.scale = self.space.bind(grid_map), scale
        self.fleet.has_wide_tables, self.fleet.random_state = has_wide_tables, random_state
        with nogil:
            self.fleet.sites = <Site*>zeroed(sizeof(Site) * self.fleet.grid.size)
            survey(&self.fleet)

    def __dealloc__(self):
        free(self.fleet.sites)
        free(self.agent_memory.data)
        free(self.turn_memory.data)
        free(self.decoder.before)
        free(self.decoder.distances)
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

    def fill_strictly(self, int64_t goal, float[::1] distances):
        cdef repair.Repair job = repair.Repair(self.fleet.grid, False, self.fleet.scale, &goal, 1, NULL, 0, INFINITY,
                                               1LL << 62, NULL, NULL, NULL)
        distances[:] = INFINITY
        with nogil:
            distances[goal], self.space.scratch.heaps[0].size = 0, 0
            heap_push(&self.space.scratch.heaps[0], 0, goal)
            repair.spread(&job, &distances[0], &self.space.scratch, job.budget)

    def mend(self, grid_map, const int64_t[::1] changed, const int32_t[::1] old_regions, uint8_t[:, ::1] tables,
             const int64_t[::1] rows, const int32_t[::1] goals, uint8_t[::1] is_mended):
        cdef const Grid* grid = self.space.bind(grid_map)
        cdef Stack* touched = &self.space.scratch.nearest
        cdef int64_t i, goal = 0
        cdef int k
        runs.release(&self.run_memory)
        touched.size, self.may_sweep = 0, True
        with nogil:
            for i in range(changed.shape[0]):
                self.touch(changed[i], touched)
                for k in range(grid.moves.real_count):
                    self.touch(follow(grid, changed[i], grid.moves.real_steps[k]), touched)
        # A sweep makes a narrow table far more quickly than a field makes a wide one.
        cdef int64_t budget = 64 + (grid.size >> (4 if self.fleet.has_wide_tables else 7))
        cdef repair.Repair job = repair.Repair(grid, False, self.fleet.scale, &goal, 1, touched.data, touched.size,
                                               INFINITY, budget, NULL, NULL, NULL)
        if not self.fleet.has_wide_tables and self.decoder.before == NULL:
            self.decoder.distances = <double*>zeroed(8 * grid.size)
            self.decoder.before = <int32_t*>zeroed(4 * grid.size)
        self.decoder.fleet, self.decoder.regions = &self.fleet, &old_regions[0]
        with nogil:
            for i in range(rows.shape[0]):
                goal, self.decoder.goal, self.decoder.table = goals[i], goals[i], &tables[rows[i], 0]
                if self.fleet.has_wide_tables:
                    is_mended[i] = repair.mend(&job, <float*>&tables[rows[i], 0], &self.space.scratch)
                else:
                    is_mended[i] = mend_narrow(&job, &self.decoder, &self.space.scratch)

    cdef int touch(self, int64_t cell, Stack* touched) except -1 nogil:
        """List a cell near an edit and find its steps again, unless it lies in the padding."""
        cdef const Grid* grid = self.fleet.grid
        cdef Place place = place_of(grid, max(cell, grid.origin))
        if (cell < grid.origin or place.at[0] >= grid.shape[0] or place.at[1] >= grid.shape[1]
                or place.at[2] >= grid.shape[2]):
            return 0
        self.fleet.sites[cell].steps = <uint32_t>legal_steps(grid, cell, False)
        return push(touched, cell)

    def neighbors(self, int32_t cell):
        cdef uint64_t steps = self.fleet.sites[cell].steps
        found = []
        while steps:
            found.append(after(&self.fleet, cell, take_lowest(&steps)))
        return found

    def set_goals(self, const int32_t[::1] goals, const uint8_t[:, ::1] tables, const int64_t[::1] rows):
        cdef Agent* agent
        cdef int32_t i
        self.fleet.agents = <Agent*>room_for(&self.agent_memory, sizeof(Agent) * (goals.shape[0] + 1))
        self.turns = <Turn*>room_for(&self.turn_memory, sizeof(Turn) * (goals.shape[0] + 1))
        self.tables, self.fleet.count = tables, <int32_t>goals.shape[0]
        for i in range(self.fleet.count):
            agent = &self.fleet.agents[i]
            agent.goal, agent.goal_color, agent.table = goals[i], self.fleet.sites[goals[i]].color, NULL
            agent.cell, agent.is_settled, agent.window = NOBODY, False, 0
            if rows[i] >= 0:
                agent.table = &tables[rows[i], 0]

    def tick(self, int32_t[:, ::1] records, double[::1] detours, const int32_t[::1] led, const int32_t[::1] leads):
        cdef Fleet* fleet = &self.fleet
        cdef passing.Crowd crowd = passing.Crowd(
            &records[CELL_ROW, 0], &records[ORDER_ROW, 0], &records[PASSING_ROW, 0], &records[HOLD_ROW, 0],
            &records[IDLE_ROW, 0], &records[STALLED_ROW, 0], &detours[0])
        cdef bint is_led = led is not None
        cdef int32_t* order = <int32_t*>room_for(&self.space.scratch.legs, 4 * fleet.count)
        with nogil:
            begin_tick(fleet, crowd.cells)
            camps.settle(fleet, &self.space.scratch.dirty)
            is_led = is_led and passing.follow_script(fleet, &led[0], &leads[0], led.shape[0])
            passing.move_crowd(fleet, self.turns, &crowd)
            end_tick(fleet, crowd.cells)
            reorder(fleet, crowd.cells, crowd.order, order)
            memcpy(crowd.order, order, 4 * fleet.count)
        return is_led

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

    def improve(self, int64_t rounds, int64_t bitmap_bytes):
        cdef int64_t done = 0
        with nogil:
            if self.refinement.routes == NULL and self.plan.delay:
                lns.begin(&self.refinement, &self.fleet, &self.plan, bitmap_bytes)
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
        if len(cells):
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
