; A sliding-tile puzzle.
(define (domain tiles)
  (:requirements :strips :typing)
  (:types tile cell)
  (:predicates (touches ?a ?b - cell) (covers ?t - tile ?c - cell) (blank ?c - cell))
  (:action slide
    :parameters (?t - tile ?from ?to - cell)
    :precondition (and (covers ?t ?from) (blank ?to) (touches ?from ?to))
    :effect (and (covers ?t ?to) (blank ?from) (not (covers ?t ?from)) (not (blank ?to)))))
