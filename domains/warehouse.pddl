; Blocks stand on a table, which is row 0. A gripper moves through the empty cells, turns only in
; the top row, and picks up or puts down in the cell that it faces.
(define (domain warehouse)
  (:requirements :strips :typing :equality :negative-preconditions)
  (:types line thing side - object column row - line block - thing)
  (:constants nothing - thing)
  (:predicates
    (gripper ?x - column ?y - row)
    (facing ?way - side)
    (holding ?it - thing)
    (at ?it - thing ?x - column ?y - row)
    (on ?it - block ?under - thing)
    (clear ?it - thing)
    (filled ?x - column ?y - row)
    (beside ?x - column ?way - side ?next - column)
    (above ?y ?lower - row)
    (top ?y - row))
  (:functions (index ?of - line))

  (:action slide
    :parameters (?x ?to - column ?y - row ?way - side)
    :precondition (and (gripper ?x ?y) (beside ?x ?way ?to) (not (filled ?to ?y)))
    :effect (and (gripper ?to ?y) (not (gripper ?x ?y))))

  (:action up
    :parameters (?x - column ?y ?to - row)
    :precondition (and (gripper ?x ?y) (above ?to ?y) (not (filled ?x ?to)))
    :effect (and (gripper ?x ?to) (not (gripper ?x ?y))))

  (:action down
    :parameters (?x - column ?y ?to - row)
    :precondition (and (gripper ?x ?y) (above ?y ?to) (not (filled ?x ?to)))
    :effect (and (gripper ?x ?to) (not (gripper ?x ?y))))

  (:action turn
    :parameters (?x - column ?y - row ?from ?to - side)
    :precondition (and (gripper ?x ?y) (top ?y) (facing ?from) (not (= ?from ?to)))
    :effect (and (facing ?to) (not (facing ?from))))

  ; In these two, the gripper is in column ?gx, and the block in column ?x.
  (:action pick
    :parameters (?it - block ?under - thing ?gx - column ?way - side ?x - column ?y - row)
    :precondition (and (gripper ?gx ?y) (facing ?way) (beside ?gx ?way ?x) (holding nothing)
                       (at ?it ?x ?y) (on ?it ?under) (clear ?it))
    :effect (and (holding ?it) (clear ?under) (not (holding nothing)) (not (clear ?it))
                 (not (at ?it ?x ?y)) (not (filled ?x ?y)) (not (on ?it ?under))))

  (:action put
    :parameters (?it - block ?under - thing ?gx - column ?way - side ?x - column ?y ?lower - row)
    :precondition (and (gripper ?gx ?y) (facing ?way) (beside ?gx ?way ?x) (holding ?it)
                       (above ?y ?lower) (at ?under ?x ?lower) (clear ?under))
    :effect (and (holding nothing) (clear ?it) (at ?it ?x ?y) (filled ?x ?y) (on ?it ?under)
                 (not (holding ?it)) (not (clear ?under)))))
