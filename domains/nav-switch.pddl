; A grid, and a switch that makes one direction cheap. It can be flipped only on some cells.
(define (domain nav-switch)
  (:requirements :strips :typing :equality :negative-preconditions :action-costs)
  (:types line setting - object column row - line)
  (:predicates
    (at-x ?x - column)
    (at-y ?y - row)
    (set ?to - setting)
    (next ?from ?to - line)
    (switch-at ?x - column ?y - row))
  (:functions (total-cost) (x-cost ?when - setting) (y-cost ?when - setting) (index ?of - line))

  (:action move-x
    :parameters (?from ?to - column ?now - setting)
    :precondition (and (at-x ?from) (next ?from ?to) (set ?now))
    :effect (and (at-x ?to) (not (at-x ?from)) (increase (total-cost) (x-cost ?now))))

  (:action move-y
    :parameters (?from ?to - row ?now - setting)
    :precondition (and (at-y ?from) (next ?from ?to) (set ?now))
    :effect (and (at-y ?to) (not (at-y ?from)) (increase (total-cost) (y-cost ?now))))

  (:action flip
    :parameters (?x - column ?y - row ?from ?to - setting)
    :precondition (and (at-x ?x) (at-y ?y) (switch-at ?x ?y) (set ?from) (not (= ?from ?to)))
    :effect (and (set ?to) (not (set ?from)) (increase (total-cost) 1))))
